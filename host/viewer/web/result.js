// The result of a race, or how it stood when it was stopped.

import { Watch, byId, entrant, make, setText } from "./dom.js";
import { clock, lapsBehind, retirement } from "./format.js";

/** @import { Film } from "./film.js" */
/** @import { Show } from "./show.js" */
/** @import { CarResult } from "./types.js" */

/** The most cars in one column of the broadcast's result. */
const COLUMN = 16;

export class Result {
  #film = new Watch();
  #isAtEnd = new Watch();

  /** @param {Show} show */
  draw({ film, playback }) {
    // In between it is the user's to close.
    if (this.#isAtEnd.changed(playback.isAtEnd)) byId("result").hidden = !playback.isAtEnd;
    if (!film.outcome || !this.#film.changed(film)) return;
    const { cars, hash } = film.outcome;
    setText(byId("verdict"), film.stopped ? "Stopped before the end" : "Result");
    setText(byId("hash"), film.stopped ? "" : `hash ${hash}`);
    byId("results").style.setProperty("--rows", String(Math.ceil(cars.length / Math.ceil(cars.length / COLUMN))));
    byId("results").replaceChildren(...cars.flatMap((result) => rowsOf(result, cars[0], film)));
  }
}

/**
 * A car's line, and under it why the car retired.
 * @param {CarResult} result
 * @param {CarResult} winner
 * @param {Film} film
 */
function rowsOf(result, winner, film) {
  const cells = [
    String(result.position),
    entrant(film.scene.cars, result.grid - 1),
    String(result.laps),
    timeOf(result, winner, film.stopped),
    result.best_lap_s === null ? "–" : clock(result.best_lap_s),
    String(result.pit_stops),
  ];
  const row = make("tr", result.reason ? "retired" : "", ...cells.map((cell) => make("td", "", cell)));
  if (!result.detail) return [row];
  return [row, make("tr", "detail", Object.assign(make("td", "", result.detail), { colSpan: cells.length }))];
}

/**
 * @param {CarResult} result
 * @param {CarResult} winner
 * @param {boolean} stopped
 */
function timeOf(result, winner, stopped) {
  if (result.reason) return retirement(result.reason);
  if (stopped) return "running";
  if (result === winner) return clock(result.total_time_s);
  if (result.laps < winner.laps) return lapsBehind(winner.laps - result.laps);
  return `+${clock(Math.max(0, result.total_time_s - winner.total_time_s))}`;
}
