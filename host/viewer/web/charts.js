// Two laps compared: speed, controls, time gap and the drivers' plotted values, by lap distance.

import { Surface, Watch, byId, find, setText } from "./dom.js";
import { clock, title } from "./format.js";
import { Flag } from "./frames.js";
import { drawChart, drawCursor } from "./plot.js";
import { Series, Trace } from "./trace.js";

/** @import { Film } from "./film.js" */
/** @import { Chart } from "./plot.js" */
/** @import { Show } from "./show.js" */

/** The least time between two readings of a lap that is still being driven, ms. */
const REFRESH = 200;

export class Charts {
  #curves = new Surface("curves");
  #cursor = new Surface("cursor");
  #menus = ["a", "b"].map((side) => ({
    car: find(`car-${side}`, HTMLSelectElement),
    lap: find(`lap-${side}`, HTMLSelectElement),
    time: byId(`time-${side}`),
  }));
  /** @type {Trace[]} */
  traces = [];
  /** @type {Chart[]} */
  charts = [];
  /** @type {number | null} The share of the lap that the pointer is over. */
  #pointer = null;
  #watches = { cars: new Watch(), laps: new Watch(), picture: new Watch() };
  #readAt = 0;
  /** Whether the user has chosen the second lap. */
  #hasChosenLap = false;

  /** @param {Show} show */
  constructor(show) {
    const { canvas } = this.#cursor;
    this.#menus[0].car.addEventListener("change", () => (show.car = Number(this.#menus[0].car.value)));
    this.#menus[1].lap.addEventListener("change", () => (this.#hasChosenLap = true));
    canvas.addEventListener("pointerleave", () => ([this.#pointer, show.version] = [null, show.version + 1]));
    canvas.addEventListener("pointermove", ({ offsetX }) => {
      [this.#pointer, show.version] = [offsetX / this.#cursor.width, show.version + 1];
    });
    canvas.addEventListener("click", ({ offsetX }) => this.#goTo(show, offsetX / this.#cursor.width));
  }

  /**
   * Shows a place of the first lap, and goes on comparing the same two.
   * @param {Show} show
   * @param {number} share Of the lap.
   */
  #goTo(show, share) {
    const [first, second] = this.traces;
    const tick = first?.tick.at(share * show.film.scene.track.length);
    if (!(tick >= 0)) return;
    // The nearest rival may be another car there.
    if (second.film === show.film && show.frames.length > 1) this.#menus[1].car.value = String(second.car);
    show.playback.seek(Math.ceil(tick));
    if (show.camera.mode === "free") show.choose(show.car);
  }

  /** @param {Show} show */
  draw(show) {
    if (byId("charts").hidden || show.director) return;
    const { length } = show.film.scene.track;
    this.#fillMenus(show);
    this.#choose(show);
    const sizes = this.traces.map((trace) => trace.tick.values.length);
    const absences = this.traces.map((trace) => trace.absence);
    const { width, height } = this.#curves;
    const boxOf = (/** @type {number} */ index) => {
      return new DOMRect(0, (index * height) / this.charts.length, width, height / this.charts.length);
    };
    if (this.#watches.picture.changed(...this.traces, ...sizes, width, height, ...absences, ...show.hiddenLayers)) {
      this.charts = compare(this.traces[0], this.traces[1], show.hiddenLayers);
      byId("plots").style.setProperty("--charts", String(this.charts.length));
      const context = this.#curves.begin();
      this.charts.forEach((chart, index) => drawChart(context, chart, boxOf(index), length));
    }
    const { progress } = show.frames[show.car];
    const distance = this.#pointer === null ? Math.max(0, progress) % length : this.#pointer * length;
    const context = this.#cursor.begin();
    this.charts.forEach((chart, index) => drawCursor(context, chart, boxOf(index), length, distance));
    setText(byId("distance"), `${distance.toFixed(0)} of ${length.toFixed(0)} m`);
  }

  /** @param {Show} show */
  #fillMenus({ film, ghost, car }) {
    const [first, second] = this.#menus;
    if (this.#watches.cars.changed(film, ghost)) {
      /** @type {(of: Film | null, prefix: string) => string[][]} */
      const carsOf = (of, prefix) => of?.scene.cars.map((_, at, all) => [prefix + at, prefix + title(all, at)]) ?? [];
      const usual = ghost ? "its ghost" : film.scene.cars.length > 1 ? "nearest rival" : "the same car";
      offer(first.car, carsOf(film, ""));
      offer(second.car, [["usual", usual], ...carsOf(film, ""), ...carsOf(ghost, "ghost ")]);
    }
    const most = film.laps.reduce((laps, each) => Math.max(laps, each.length + 1), 1);
    if (this.#watches.laps.changed(Math.min(most, film.scene.laps), ghost === null)) {
      const laps = Array.from({ length: Math.min(most, film.scene.laps) }, (_, at) => [`${at + 1}`, `lap ${at + 1}`]);
      offer(first.lap, [["same", "this lap"], ["best", "best lap"], ...laps]);
      offer(second.lap, [["same", "same lap"], ["best", "best lap"], ...laps]);
      // A car that is alone has only its own best lap to be compared with.
      if (!this.#hasChosenLap) second.lap.value = ghost || film.scene.cars.length > 1 ? "same" : "best";
    }
    if (first.car.value !== String(car)) first.car.value = String(car);
  }

  /**
   * Keeps the traces those that the menus ask for.
   * @param {Show} show
   */
  #choose(show) {
    const isDue = performance.now() - this.#readAt > REFRESH || show.film.outcome !== null;
    if (isDue) this.#readAt = performance.now();
    const { laps, flags } = show.frames[show.car];
    let lap = Math.max(1, flags & Flag.finished ? show.film.laps[show.car].length : laps + 1);
    this.#menus.forEach((menu, side) => {
      const [film, car] = side === 0 ? [show.film, show.car] : rivalOf(show, menu.car.value);
      const times = film.lapTimes(car, Infinity);
      if (menu.lap.value === "best") lap = 1 + times.reduce((best, time, at) => (time < times[best] ? at : best), 0);
      else if (menu.lap.value !== "same") lap = Number(menu.lap.value);
      const old = this.traces[side];
      const isSame = old?.film === film && old.car === car && old.lap === lap;
      if (!isSame) this.traces[side] = new Trace(film, car, lap);
      if (!isSame || isDue) this.traces[side].extend();
      setText(menu.time, `#${car + 1} L${lap}  ${lap <= times.length ? clock(times[lap - 1]) : "–"}`);
    });
  }
}

/**
 * @param {Show} show
 * @param {string} choice A value of the second menu of cars.
 * @returns {[Film, number]}
 */
function rivalOf({ film, ghost, car, order }, choice) {
  if (ghost && choice.startsWith("ghost ")) return [ghost, Number(choice.slice("ghost ".length))];
  if (choice !== "usual") return [film, Number(choice)];
  if (ghost && car < ghost.scene.cars.length) return [ghost, car];
  return [film, order[order.indexOf(car) - 1] ?? order[1] ?? car];
}

/**
 * Replaces a menu's options, and keeps its choice if that is still among them.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} options The value and the text of each.
 */
function offer(menu, options) {
  const { value } = menu;
  menu.replaceChildren();
  for (const [each, text] of options) menu.add(new Option(text, each, false, each === value));
}

/**
 * @param {Trace} first
 * @param {Trace} second
 * @param {Set<string>} hiddenLayers
 * @returns {Chart[]}
 */
function compare(first, second, hiddenLayers) {
  const gap = new Series();
  for (const distance of first.tick.distances) {
    const behind = first.timeTo(distance) - second.timeTo(distance);
    if (!Number.isNaN(behind)) gap.add(distance, Math.round(1000 * behind) / 1000);
  }
  const steering = first.film.scene.cars[0].engine ? "Steering, share of lock" : "Steering: alpha, rad";
  const plots = [...first.plots].filter(([, series]) => !hiddenLayers.has(series.layer));
  const charts = [
    { title: "Speed, km/h", series: [first.speed, second.speed], span: 10 },
    { title: "Throttle and brake, %", series: [first.pedal, second.pedal], span: 20 },
    { title: steering, series: [first.steer, second.steer], span: 0.05 },
    { title: "Time lost to the other lap, s", series: [gap], span: 0.1 },
    ...plots.map(([name, series]) => ({ title: name, series: [series, second.plots.get(name)] })),
  ];
  return charts.map((chart) => ({ ...chart, absence: first.absence || second.absence }));
}
