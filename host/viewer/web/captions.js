// Words over the picture: what just happened, messages, and the result.

import { Watch, byId, make, setText } from "./dom.js";
import { clock, describe, lapsBehind, livery } from "./format.js";

/** @import { Show } from "./show.js" */
/** @import { CarResult } from "./types.js" */
/** @import { Wheel } from "./wheel.js" */

/** How long a moment is told, s, and how many at once. */
const [TELLING_TIME, MOST_TOLD] = [4, 3];

export class Captions {
  #told = new Watch();
  #result = new Watch();
  #wheel;

  /** @param {Wheel} wheel */
  constructor(wheel) {
    this.#wheel = wheel;
  }

  /** @param {Show} show */
  draw(show) {
    const { film, playback } = show;
    const { cars } = film.scene;
    const recent = film.recent(playback.tick, TELLING_TIME).map(({ moment }) => moment);
    const told = recent.filter((moment) => describe(moment, cars)).slice(-MOST_TOLD);
    if (this.#told.changed(...told)) {
      byId("ticker").replaceChildren(
        ...told.map((moment) => livery(make("p", "", describe(moment, cars)), cars[moment.car])),
      );
    }
    setText(byId("notice"), show.notice || film.warning || "");
    setText(byId("prompt"), show.isDriving ? this.#prompt(show) : "");
    byId("result").hidden = !playback.isAtEnd;
    if (film.outcome && this.#result.changed(film)) {
      const [winner] = film.outcome.cars;
      setText(byId("hash"), `hash ${film.outcome.hash}`);
      byId("results").replaceChildren(...film.outcome.cars.map((result) => rowOf(result, winner, show)));
    }
  }

  /** @param {Show} show */
  #prompt({ playback, film }) {
    const { manual, gear, pit } = this.#wheel;
    const { cars, boost, track } = film.scene;
    if (!playback.playing) return "Press an arrow key, or A on a gamepad, to drive";
    return [
      manual
        ? "← → steer  ·  ↑ throttle  ·  ↓ brake  ·  M automatic throttle"
        : "← → steer  ·  ↓ brake  ·  M full control",
      manual && cars[0].engine && (gear ? "A Z gears" : "A Z change gear yourself"),
      boost > 0 && "B boost",
      track.pits && (pit ? "P cancel the pit stop" : "P pit stop"),
    ]
      .filter(Boolean)
      .join("  ·  ");
  }
}

/**
 * @param {CarResult} result
 * @param {CarResult} winner
 * @param {Show} show
 */
function rowOf(result, winner, { film }) {
  const car = film.scene.cars[result.grid - 1];
  const cells = [
    String(result.position),
    make("span", "entrant", make("span", "number", String(result.grid)), make("span", "name", car.name)),
    String(result.laps),
    timeOf(result, winner),
    result.best_lap_s === null ? "–" : clock(result.best_lap_s),
    String(result.pit_stops),
  ];
  const row = livery(make("tr", result.reason ? "retired" : "", ...cells.map((cell) => make("td", "", cell))), car);
  row.title = result.detail ?? "";
  return row;
}

/**
 * @param {CarResult} result
 * @param {CarResult} winner
 */
function timeOf(result, winner) {
  if (result.reason) return result.reason.replace("_", " ");
  if (result === winner) return clock(result.total_time_s);
  if (result.laps < winner.laps) return lapsBehind(winner.laps - result.laps);
  return `+${clock(Math.max(0, result.total_time_s - winner.total_time_s))}`;
}
