// Keeps the user's choices in the address, after its `#`, so that they outlast a reload and can be linked to.

import { MODES } from "./camera.js";
import { Watch } from "./dom.js";
import { SPEEDS } from "./playback.js";

/** @import { Show } from "./show.js" */
/** @import { Wheel } from "./wheel.js" */

export class Settings {
  #wheel;
  #written = new Watch();

  /**
   * @param {Show} show
   * @param {Wheel} wheel
   */
  constructor(show, wheel) {
    this.#wheel = wheel;
    this.#read(show);
    addEventListener("hashchange", () => this.#read(show));
  }

  /** @param {Show} show */
  #read(show) {
    const given = new URLSearchParams(location.hash.slice(1));
    const [view, speed] = [MODES.find((mode) => mode === given.get("view")), Number(given.get("speed"))];
    show.setBroadcast(given.has("broadcast"));
    if (show.human === null) goTo(show, given);
    if (view) show.setView(view);
    if (SPEEDS.includes(speed)) show.playback.speed = speed;
    const gear = Math.max(0, parseInt(given.get("gear") ?? "") || 0) % 100;
    Object.assign(this.#wheel, { manual: given.has("manual"), gear, pit: given.has("pit") });
  }

  /** @param {Show} show */
  draw({ director, car, human, camera: { mode, isFollowing }, playback: { speed } }) {
    const { manual, gear, pit } = this.#wheel;
    const hash = [
      director && "broadcast",
      (director ? !director.choosesView : mode !== "overview") && mode !== "free" && `view=${mode}`,
      !director && isFollowing && human === null && `car=${car}`,
      speed !== 1 && `speed=${speed}`,
      manual && "manual",
      gear && `gear=${gear}`,
      pit && "pit",
    ]
      .filter(Boolean)
      .join("&");
    // Only on a change, or it would undo an address that the user has just entered.
    if (this.#written.changed(hash) && hash !== location.hash.slice(1)) history.replaceState(null, "", `#${hash}`);
  }
}

/**
 * Follows the car and goes to the time that a link names, if it does.
 * @param {Show} show
 * @param {URLSearchParams} given `car` is an index on the grid, and `t` a time on the race's clock, s.
 */
function goTo(show, given) {
  const { film, playback } = show;
  const [car, time] = ["car", "t"].map((name) => parseFloat(given.get(name) ?? ""));
  if (car in film.scene.cars) show.choose(car);
  if (!Number.isFinite(time)) return;
  const tick = Math.round(film.tickAfter(0, time - film.timeAt(0)));
  playback.seek(tick);
  if (tick > film.last) playback.awaited = tick;
}
