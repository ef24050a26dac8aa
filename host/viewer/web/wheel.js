// The keys and the gamepad of a person who drives.

import { clamp } from "./geometry.js";

/** @import { Show } from "./show.js" */

/**
 * The `Hands` of `src/human/mod.rs`.
 * @typedef {{steer: number, throttle: number, brake: number, manual: boolean, gear: number,
 *   boost: boolean, pit: boolean}} Hands
 */

const DEAD_ZONE = 0.08;
const HELD = new Set(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "b"]);
/** The key that each of these buttons of a standard gamepad stands for. */
const BUTTONS = new Map([
  [0, "b"],
  [2, "p"],
  [3, "m"],
  [4, "z"],
  [5, "a"],
  [9, " "],
]);
/** The triggers of a standard gamepad. */
const [BRAKE, THROTTLE] = [6, 7];

export class Wheel {
  manual = false;
  /** 0 leaves the choice to the gearbox. */
  gear = 0;
  pit = false;
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {Set<string>} */
  #buttons = new Set();
  #show;

  /** @param {Show} show */
  constructor(show) {
    this.#show = show;
    addEventListener("keyup", (event) => this.#keys.delete(keyOf(event)));
    addEventListener("blur", () => this.#keys.clear());
  }

  /**
   * Tells whether the key is one to drive with.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const key = keyOf(event);
    if (!this.#show.isDriving || !(HELD.has(key) || "mpaz".includes(key))) return false;
    this.#keys.add(key);
    if (!event.repeat) this.#act(key);
    return true;
  }

  /** @param {string} key */
  #act(key) {
    const { playback, frames, human } = this.#show;
    if (key === "m") [this.manual, this.gear] = [!this.manual, 0];
    else if (key === "p") this.pit = !this.pit;
    else if (key === " ") playback.toggle();
    else if (HELD.has(key)) playback.playing = true;
    else if (this.manual) this.gear = Math.max(1, (frames[human ?? 0]?.gear ?? 1) + (key === "a" ? 1 : -1));
    this.#show.version++;
  }

  /** @returns {Hands} */
  read() {
    const { isDriving, film, playback, human } = this.#show;
    const pad = isDriving ? navigator.getGamepads().find((each) => each?.connected) : null;
    const pressed = new Set([...BUTTONS].filter(([index]) => pad?.buttons[index]?.pressed).map(([, key]) => key));
    for (const key of pressed) if (!this.#buttons.has(key)) this.#act(key);
    this.#buttons = pressed;
    if (
      this.pit &&
      film.recent(playback.tick, 1).some(({ moment }) => moment.kind === "pit_stop" && moment.car === human)
    ) {
      this.pit = false;
    }
    const held = (/** @type {string} */ key) => Number(this.#keys.has(key) || pressed.has(key));
    const stick = -(pad?.axes[0] ?? 0);
    const lean = (Math.sign(stick) * Math.max(0, Math.abs(stick) - DEAD_ZONE)) / (1 - DEAD_ZONE);
    return {
      steer: clamp(held("ArrowLeft") - held("ArrowRight") + lean, -1, 1),
      throttle: Math.max(held("ArrowUp"), pad?.buttons[THROTTLE]?.value ?? 0),
      brake: Math.max(held("ArrowDown"), pad?.buttons[BRAKE]?.value ?? 0),
      manual: this.manual,
      gear: this.gear,
      boost: held("b") > 0,
      pit: this.pit,
    };
  }
}

/**
 * The name of a key, with letters in lower case.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key }) {
  return key.length === 1 ? key.toLowerCase() : key;
}
