// One lap of one car, by lap distance.

import { Kind } from "./drawing.js";
import { countWhile } from "./film.js";

/** @import { Film } from "./film.js" */

/** The most plotted values that are charted. */
const MOST_PLOTS = 12;

/** Values at growing lap distances. */
export class Series {
  /** @type {number[]} */
  distances = [];
  /** @type {number[]} */
  values = [];
  /** The layer that a driver plotted it on. */
  layer = "";

  /**
   * @param {number} distance
   * @param {number} value
   */
  add(distance, value) {
    this.distances.push(distance);
    this.values.push(value);
  }

  /**
   * NaN beyond its ends.
   * @param {number} distance
   */
  at(distance) {
    const next = Math.max(
      1,
      countWhile(this.distances, (each) => each < distance),
    );
    const share = (distance - this.distances[next - 1]) / (this.distances[next] - this.distances[next - 1]);
    return share >= 0 ? this.values[next - 1] + share * (this.values[next] - this.values[next - 1]) : NaN;
  }
}

export class Trace {
  tick = new Series();
  speed = new Series();
  pedal = new Series();
  steer = new Series();
  /** @type {Map<string, Series>} What its driver plotted, by name. */
  plots = new Map();
  /** The first tick that has not been read. */
  #next;
  #isLoading = false;

  /**
   * @param {Film} film
   * @param {number} car
   * @param {number} lap From 1.
   */
  constructor(film, car, lap) {
    this.film = film;
    this.car = car;
    this.lap = lap;
    this.#next = lap === 1 ? 0 : -1;
  }

  /**
   * The time from the start of the lap to a place on it.
   * @param {number} distance
   */
  timeTo(distance) {
    const start = this.tick.at(0);
    return (
      this.film.timeAt(this.tick.at(distance)) - this.film.timeAt(Number.isNaN(start) ? this.tick.values[0] : start)
    );
  }

  /** Why there is nothing to chart; empty if there is something. */
  get absence() {
    const { film, car, lap } = this;
    if (this.#isLoading || this.tick.distances.some((distance) => distance > 0)) return "";
    if (film.retirements.has(car)) return `#${car + 1} retired before lap ${lap}`;
    return film.outcome ? `#${car + 1} did not drive lap ${lap}` : `#${car + 1} has not begun lap ${lap} yet`;
  }

  /** Reads what the film has gained of the lap. */
  async extend() {
    const { film, car, lap } = this;
    const [before, own] = [film.laps[car][lap - 2], film.laps[car][lap - 1]];
    if (this.#next < 0 && before) this.#next = before.tick - 1;
    const end = Math.min(own?.tick ?? film.retirements.get(car)?.tick ?? Infinity, film.last);
    if (this.#isLoading || this.#next < 0 || this.#next > end || film.ticks === 0) return;
    this.#isLoading = true;
    while (this.#next <= end) await this.#read(film.chunkOf(this.#next), end);
    this.#isLoading = false;
    film.version++;
  }

  /**
   * @param {number} index Of a chunk.
   * @param {number} end The last tick to read.
   */
  async #read(index, end) {
    const { chunkTicks, track } = this.film.scene;
    const [frames, drawing] = await Promise.all([this.film.frames.load(index), this.film.drawing.load(index)]);
    for (; this.#next <= end && this.film.chunkOf(this.#next) === index; this.#next++) {
      const frame = frames.frame(this.#next % chunkTicks, this.car);
      const distance = frame.progress - (this.lap - 1) * track.length;
      if (distance <= (this.tick.distances.at(-1) ?? -Infinity)) continue;
      this.tick.add(distance, this.#next);
      this.speed.add(distance, 3.6 * frame.speed);
      this.pedal.add(distance, 100 * frame.pedal);
      this.steer.add(distance, frame.steer);
      for (const { kind, text, numbers, pen } of drawing.shapes(this.#next, this.car)) {
        if (kind !== Kind.plot) continue;
        if (!this.plots.has(text) && this.plots.size < MOST_PLOTS) {
          this.plots.set(text, Object.assign(new Series(), { layer: pen.layer }));
        }
        this.plots.get(text)?.add(distance, numbers[0]);
      }
    }
  }
}
