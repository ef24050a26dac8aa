// The lap counter, the clock and the order of the cars.

import { Watch, byId, make, setText } from "./dom.js";
import { clock, lapsBehind, livery } from "./format.js";
import { Flag } from "./frames.js";
import { clamp } from "./geometry.js";

/** @import { Show } from "./show.js" */
/** @import { Frame } from "./types.js" */

export class Leaderboard {
  #list = byId("standings");
  #film = new Watch();
  /** @type {{row: HTMLElement, place: HTMLElement, gain: HTMLElement, gap: HTMLElement}[]} By car. */
  #rows = [];

  /** @param {Show} show */
  draw(show) {
    const { film, frames, playback } = show;
    if (this.#film.changed(film)) this.#build(show);
    const { laps, tickLength } = film.scene;
    const leader = frames[show.order[0]];
    setText(byId("lap"), String(clamp(leader.laps + 1, 1, laps)));
    setText(byId("clock"), clock(playback.tick * tickLength, 1));
    byId("tower").classList.toggle("flagged", Boolean(leader.flags & Flag.finished));
    frames.forEach((frame, car) => {
      const [{ row, place, gain, gap }, gained] = [this.#rows[car], car - frame.position];
      row.style.setProperty("--place", String(frame.position));
      row.classList.toggle("chosen", car === show.car);
      row.classList.toggle("retired", Boolean(frame.flags & Flag.retired));
      row.classList.toggle("pitting", Boolean(frame.flags & Flag.pitting));
      row.classList.toggle("finished", Boolean(frame.flags & Flag.finished));
      gain.classList.toggle("loss", gained < 0);
      setText(place, String(frame.position + 1));
      setText(gain, gained === 0 ? "" : `${gained > 0 ? "▲" : "▼"}${Math.abs(gained)}`);
      setText(gap, gapOf(frame));
    });
  }

  /** @param {Show} show */
  #build(show) {
    const { cars, track, laps, stage } = show.film.scene;
    const { run } = show.film;
    document.title = `${track.name} · race`;
    setText(byId("track"), track.name);
    setText(
      byId("session"),
      `${run > 1 ? `run ${run}` : stage} · ${cars[0].model} · ${(track.length / 1000).toFixed(2)} km`,
    );
    setText(byId("laps"), `/ ${laps}`);
    this.#rows = cars.map((car, index) => {
      const [place, gain, gap] = ["place", "gain", "gap"].map((name) => make("span", name));
      const parts = [place, make("span", "number", String(index + 1)), make("span", "name", car.name), gain, gap];
      const row = livery(make("button", "standing", ...parts), car);
      row.title = car.name;
      row.addEventListener("click", () => show.choose(index));
      return { row, place, gain, gap };
    });
    this.#list.style.setProperty("--cars", String(cars.length));
    this.#list.replaceChildren(...this.#rows.map(({ row }) => row));
  }
}

/** @param {Frame} frame */
function gapOf({ flags, position, gap }) {
  if (flags & Flag.retired) return "OUT";
  if (flags & Flag.pitting) return "PIT";
  if (position === 0) return flags & Flag.finished ? "Winner" : "Leader";
  return gap < 0 ? lapsBehind(Math.round(-gap)) : `+${gap.toFixed(2)}`;
}
