// One run of a race, as far as it has got.

import { DrawingChunk } from "./drawing.js";
import { FrameChunk, blend } from "./frames.js";
import { Parts } from "./parts.js";

/** @import { Source } from "./source.js" */
/** @import { Frame, Moment, News, Scene, Stretch } from "./types.js" */

/** How many chunks of one car's frames are kept unpacked, in all. */
const CAR_CHUNKS = 1600;

export class Film {
  ticks = 0;
  /** Grows with everything that arrives. */
  version = 0;
  /** @type {Moment[]} In order of time. */
  moments = [];
  /** @type {Moment[][]} Each car's completed laps. */
  laps;
  /** @type {Map<number, Moment>} By car. */
  retirements = new Map();
  /** @type {News["outcome"]} */
  outcome = null;
  /** Whether the race was cut short. */
  stopped = false;
  /** @type {string | null} */
  warning = null;
  /** @type {Stretch[]} */
  #clock = [];
  /** @type {Moment | null} */
  #fastest = null;
  #grid;
  #lastingBytes = 0;

  /**
   * @param {Source} source
   * @param {number} run
   * @param {Scene} scene
   */
  constructor(source, run, scene) {
    this.run = run;
    this.scene = scene;
    this.laps = scene.cars.map(() => []);
    this.#grid = new FrameChunk(scene);
    this.#grid.append(Uint8Array.from(scene.grid));
    const arrived = () => void this.version++;
    /** @param {string} name */
    const chunked = (name) => ({
      arrived,
      fetch: (/** @type {number} */ index, /** @type {number} */ from) => source.part(run, `${name}-${index}`, from),
      version: (/** @type {number} */ index) => Math.min(scene.chunkTicks, this.ticks - index * scene.chunkTicks),
    });
    const capacity = Math.max(16, CAR_CHUNKS / scene.cars.length);
    this.frames = new Parts({ ...chunked("frames"), capacity, create: () => new FrameChunk(scene) });
    this.drawing = new Parts({ ...chunked("drawing"), capacity: 16, create: () => new DrawingChunk() });
    this.lasting = new Parts({
      arrived,
      capacity: 1,
      create: () => new DrawingChunk(),
      fetch: (_, from) => source.part(run, "lasting", from),
      version: () => this.#lastingBytes,
    });
  }

  /** The latest tick. */
  get last() {
    return Math.max(0, this.ticks - 1);
  }

  /** @param {News} news */
  learn({ ticks, clock, moments, lastingBytes, outcome, stopped, warning }) {
    if (ticks !== this.ticks || Boolean(outcome) !== Boolean(this.outcome)) this.version++;
    Object.assign(this, { ticks, outcome, stopped, warning });
    [this.#clock, this.#lastingBytes] = [clock, lastingBytes];
    for (const moment of moments) {
      this.moments.push(moment);
      if (moment.kind === "lap") this.#learnLap(moment);
      if (moment.kind === "retired") this.retirements.set(moment.car, moment);
    }
  }

  /** @param {Moment} lap */
  #learnLap(lap) {
    this.laps[lap.car].push(lap);
    if ((lap.time ?? 0) >= (this.#fastest?.time ?? Infinity)) return;
    // The first laps are from a standing start, and say little.
    lap.isFastest = (lap.lap ?? 1) > 1;
    this.#fastest = lap;
  }

  /**
   * The race's clock at a tick, s. It is negative in a countdown.
   * @param {number} tick
   */
  timeAt(tick) {
    const stretch = this.#lastStretch((each) => each.tick <= tick);
    return stretch.time + (tick - stretch.tick) * stretch.length;
  }

  /**
   * The tick, or the place between two, that is some seconds after another.
   * @param {number} tick
   * @param {number} seconds
   */
  tickAfter(tick, seconds) {
    const time = this.timeAt(tick) + seconds;
    const stretch = this.#lastStretch((each) => each.time <= time);
    return stretch.tick + (time - stretch.time) / stretch.length;
  }

  /** @param {(stretch: Stretch) => boolean} hasBegun */
  #lastStretch(hasBegun) {
    return this.#clock[Math.max(0, countWhile(this.#clock, hasBegun) - 1)];
  }

  /** @param {number} tick */
  chunkOf(tick) {
    return Math.floor(tick / this.scene.chunkTicks);
  }

  /**
   * Every car at a tick or between two; null while that is still being loaded.
   * @param {number} tick
   * @returns {Frame[] | null}
   */
  framesAt(tick) {
    const [before, after] = [Math.floor(tick), Math.ceil(tick)].map((whole) => {
      const chunk = this.ticks === 0 ? this.#grid : this.frames.peek(this.chunkOf(whole));
      const within = whole % this.scene.chunkTicks;
      return chunk && within < chunk.ticks ? this.scene.cars.map((_, car) => chunk.frame(within, car)) : null;
    });
    return before && after && before.map((frame, car) => blend(frame, after[car], tick % 1));
  }

  /**
   * How many moments there have been by a tick.
   * @param {number} tick
   */
  momentsBy(tick) {
    return countWhile(this.moments, (moment) => moment.tick <= tick);
  }

  /**
   * The moments of the last seconds, each with its age.
   * @param {number} tick
   * @param {number} seconds
   */
  recent(tick, seconds) {
    const moments = this.moments.slice(this.momentsBy(this.tickAfter(tick, -seconds)), this.momentsBy(tick));
    return moments.map((moment) => ({ moment, age: this.timeAt(tick) - this.timeAt(moment.tick) }));
  }

  /**
   * The times of the laps that a car has completed by a tick.
   * @param {number} car
   * @param {number} tick
   */
  lapTimes(car, tick) {
    return this.laps[car].filter((lap) => lap.tick <= tick).map((lap) => lap.time ?? 0);
  }
}

/**
 * The length of the run of items at the start of a list that pass a test which no later one does.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
