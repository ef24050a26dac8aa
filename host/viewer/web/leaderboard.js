// The lap counter, the clock and the order of the cars.

import { Watch, byId, entrant, find, make, rem, setText } from "./dom.js";
import { clock, lapsBehind, livery } from "./format.js";
import { Flag, lapOf } from "./frames.js";
import { clamp } from "./geometry.js";

/** @import { Show } from "./show.js" */
/** @import { Frame } from "./types.js" */

/** The height of a row in the broadcast, rem, and how long it shows each page of a large field, s. */
const [BROADCAST_ROW, PAGE_TIME] = [1.35, 7];

export class Leaderboard {
  #list = byId("standings");
  #scroller = byId("field");
  /** Its height, pixels. */
  #room = 0;
  #film = new Watch();
  #chosen = new Watch();
  /** @type {{row: HTMLElement, place: HTMLElement, gain: HTMLElement, gap: HTMLElement}[]} By car. */
  #rows = [];

  /** @param {Show} show */
  constructor(show) {
    new ResizeObserver(([{ contentRect }]) => {
      [this.#room, show.version] = [contentRect.height, show.version + 1];
    }).observe(this.#scroller);
    if (show.link) {
      const { href, label } = show.link;
      Object.assign(find("back", HTMLAnchorElement), { href, textContent: `‹ ${label}`, hidden: false });
    }
  }

  /** @param {Show} show */
  draw(show) {
    const { film, frames, playback } = show;
    if (this.#film.changed(film)) this.#build(show);
    const leader = frames[show.order[0]];
    setText(byId("lap"), String(lapOf(show.human === null ? leader : frames[show.human], film.scene)));
    setText(byId("clock"), clock(film.timeAt(playback.tick), 1));
    byId("tower").classList.toggle("flagged", Boolean(leader.flags & Flag.finished));
    const lines = show.director ? this.#page(show) : [...frames.keys()];
    frames.forEach((frame, car) => {
      const [{ row, place, gain, gap }, gained] = [this.#rows[car], car - frame.position];
      const line = lines.indexOf(frame.position);
      row.style.setProperty("--line", String(line < 0 ? lines.length - 1 : line));
      if (row.hidden !== line < 0) row.hidden = line < 0;
      if (row.tabIndex !== frame.position + 1) row.tabIndex = frame.position + 1;
      row.classList.toggle("after-break", line > 0 && lines[line - 1] !== frame.position - 1);
      row.classList.toggle("chosen", car === show.car || car === show.director?.shot?.other);
      row.classList.toggle("retired", Boolean(frame.flags & Flag.retired));
      row.classList.toggle("pitting", Boolean(frame.flags & Flag.pitting));
      row.classList.toggle("finished", Boolean(frame.flags & Flag.finished));
      gain.classList.toggle("loss", gained < 0);
      setText(place, String(frame.position + 1));
      setText(gain, gained === 0 ? "" : `${gained > 0 ? "▲" : "▼"}${Math.abs(gained)}`);
      setText(gap, gapOf(frame, show.director ? 1 : 2));
    });
    const { position } = frames[show.car];
    if (this.#chosen.changed(position, show.car, this.#room, show.director))
      this.#scrollTo(show.director ? 0 : position);
  }

  /**
   * The positions that the broadcast lists. If not all fit, the first stay and the rest take turns.
   * @param {Show} show
   */
  #page({ film, frames, playback }) {
    const [all, fitting] = [[...frames.keys()], Math.max(2, Math.floor(this.#room / (BROADCAST_ROW * rem())))];
    if (all.length <= fitting) return all;
    const [fixed, turning] = [Math.floor(fitting / 2), Math.ceil(fitting / 2)];
    const turns = Math.floor(Math.max(0, film.timeAt(playback.tick)) / (PAGE_TIME * Math.max(1, playback.speed)));
    const first = Math.min(fixed + turning * (turns % Math.ceil((all.length - fixed) / turning)), all.length - turning);
    return [...all.slice(0, fixed), ...all.slice(first, first + turning)];
  }

  /**
   * Brings a position into sight, with its neighbours.
   * @param {number} position
   */
  #scrollTo(position) {
    const [row, scroller] = [this.#list.offsetHeight / this.#rows.length, this.#scroller];
    scroller.scrollTop = clamp(scroller.scrollTop, (position + 2) * row - this.#room, (position - 1) * row);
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
      const row = livery(make("button", "standing", place, entrant(cars, index), gain, gap), car);
      row.addEventListener("click", () => show.choose(index));
      return { row, place, gain, gap };
    });
    this.#list.style.setProperty("--cars", String(cars.length));
    this.#list.replaceChildren(...this.#rows.map(({ row }) => row));
  }
}

/**
 * @param {Frame} frame
 * @param {number} decimals
 */
function gapOf({ flags, position, gap }, decimals) {
  if (flags & Flag.retired) return "OUT";
  if (flags & Flag.pitting) return "PIT";
  if (position === 0) return flags & Flag.finished ? "Winner" : "Leader";
  if (flags & Flag.untimed) return `+${gap.toFixed(0)} m`;
  return gap < 0 ? lapsBehind(Math.round(-gap)) : `+${clock(gap, decimals)}`;
}
