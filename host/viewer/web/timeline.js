// The bar to seek in, marked with the moments of the race.

import { describe, involves } from "./commentary.js";
import { Surface, Watch, byId, find, font, setText } from "./dom.js";
import { clock } from "./format.js";

/** @import { Show } from "./show.js" */
/** @import { Moment } from "./types.js" */

/** @type {Partial<Record<Moment["kind"], {colour: string, top: number, bottom: number}>>} In shares of the height. */
export const MARKS = {
  pass: { colour: "#4cc9f0", top: 0.02, bottom: 0.22 },
  contact: { colour: "#ffb020", top: 0.26, bottom: 0.46 },
  pit_stop: { colour: "#b592ff", top: 0.02, bottom: 0.46 },
  retired: { colour: "#ff453a", top: 0, bottom: 0.66 },
};
/** How near the pointer must be to a mark, pixels. */
const REACH = 4;
/** If there are fewer pixels for each mark, those of other cars are left out, but for the weightiest. */
const LEAST_ROOM = 6;

export class Timeline {
  #surface = new Surface("marks");
  #slider = find("seek", HTMLInputElement);
  #picture = new Watch();
  /** @type {Moment[]} Those that have a mark. */
  marked = [];

  /** @param {Show} show */
  constructor(show) {
    this.#slider.addEventListener("input", () => show.playback.seek(this.#slider.valueAsNumber));
    this.#slider.addEventListener("pointermove", (event) => this.#explain(show, event.offsetX));
  }

  /** @param {Show} show */
  draw({ film, playback, car, director }) {
    Object.assign(this.#slider, { max: film.last, value: Math.floor(playback.tick) });
    byId("timeline").style.setProperty("--played", String(playback.tick / Math.max(1, film.last)));
    setText(byId("tick"), `tick ${Math.floor(playback.tick)}`);
    const { width, height } = this.#surface;
    // As a long race grows, its marks move by a pixel only now and then.
    const length = film.outcome ? film.last : Math.round(width * Math.log1p(film.last));
    if (!this.#picture.changed(film, length, car, width, height, director)) return;
    const [context, scale] = [this.#surface.begin(), width / Math.max(1, film.last)];
    // Marks would tell an audience what is going to happen.
    const all = director ? [] : film.moments.filter((moment) => MARKS[moment.kind]);
    const isKept = (/** @type {Moment} */ it) => involves(it, car) || it.kind === "retired" || it.position === 1;
    this.marked = all.length * LEAST_ROOM > width ? all.filter(isKept) : all;
    for (const isOwn of [false, true]) {
      /** @type {Set<string>} */
      const drawn = new Set();
      context.globalAlpha = isOwn ? 1 : 0.45;
      for (const moment of this.marked) {
        const [mark, x] = [MARKS[moment.kind], Math.round(moment.tick * scale)];
        if (!mark || involves(moment, car) !== isOwn || drawn.has(moment.kind + x)) continue;
        drawn.add(moment.kind + x);
        context.fillStyle = mark.colour;
        context.fillRect(x - 1, mark.top * height, 2, (mark.bottom - mark.top) * height);
      }
    }
    Object.assign(context, { font: font(0.58), fillStyle: "#8d99a9", textBaseline: "bottom" });
    let free = 0;
    [0, ...film.laps[car].map((lap) => lap.tick)].slice(0, director ? 0 : film.scene.laps).forEach((tick, index) => {
      if (tick * scale < free) return;
      context.fillRect(tick * scale, 0.66 * height, 1, 0.34 * height);
      context.fillText(`L${index + 1}`, tick * scale + 4, height);
      free = tick * scale + 1.3 * height;
    });
  }

  /**
   * Says what is under the pointer.
   * @param {Show} show
   * @param {number} x
   */
  #explain({ film }, x) {
    const perPixel = film.last / this.#surface.width;
    const near = this.marked.filter(({ tick }) => Math.abs(tick - x * perPixel) <= REACH * perPixel);
    const lines = near.map((moment) => describe(moment, film.scene.cars));
    const time = clock(film.timeAt(Math.max(0, x) * perPixel), 1);
    setText(byId("tip"), [time, ...lines.slice(0, 5), ...(lines.length > 5 ? ["…"] : [])].join("\n"));
    // It moves from the pointer's right to its left, so that it stays over the bar.
    Object.assign(byId("tip").style, { left: `${x}px`, translate: `${(-100 * x) / this.#surface.width}%` });
  }
}
