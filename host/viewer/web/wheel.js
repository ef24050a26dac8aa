// The keys and the gamepad of a person who drives.

import { GamepadReader } from "./gamepad.js";
import { clamp } from "./geometry.js";

/** @import { Show } from "./show.js" */

/**
 * The `HumanInput` of `src/input.rs`.
 * @typedef {Record<"steer" | "throttle" | "brake" | "gear", number>
 *   & Record<"manual" | "boost" | "pit" | "rescue", boolean>} Hands
 */

const HELD = new Set(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "b", "g"]);
const PRESSED = new Set(["m", "p", "a", "z"]);
/** For this long after the person's race, their hands are taken to be still driving, ms. */
const AFTERMATH = 1500;

export class Wheel {
  manual = false;
  /** 0 leaves the choice to the gearbox. */
  gear = 0;
  pit = false;
  /** @type {Set<string>} The keys that are down, if they went down to drive. */
  #keys = new Set();
  /** @type {Set<string>} */
  #buttons = new Set();
  #gamepad = new GamepadReader();
  #droveAt = -Infinity;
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
    const [key, { isDriving, hasRetired, film }] = [keyOf(event), this.#show];
    if (!HELD.has(key) && !PRESSED.has(key)) return false;
    const hasJustEnded = (hasRetired || film.outcome) && performance.now() - this.#droveAt < AFTERMATH;
    if (!isDriving && !hasJustEnded) return this.#keys.has(key);
    this.#keys.add(key);
    if (isDriving && !event.repeat) this.#act(key);
    return true;
  }

  /** @param {string} key */
  #act(key) {
    const { playback } = this.#show;
    if (key === "m") [this.manual, this.gear] = [!this.manual, 0];
    else if (key === "p") this.pit = !this.pit;
    else if (key === " ") playback.toggle();
    else if (HELD.has(key)) playback.playing = true;
    else if (this.manual) this.#shift(key === "a" ? 1 : -1);
    this.#show.version++;
  }

  /**
   * From the gear that was last asked for, which the car may not have reached yet.
   * @param {number} gears
   */
  #shift(gears) {
    const { frames, film, human } = this.#show;
    const [frame, { engine }] = [frames[human ?? 0], film.scene.cars[human ?? 0]];
    if (engine) this.gear = clamp((this.gear || Math.max(1, frame?.gear ?? 1)) + gears, 1, engine.gears);
  }

  /** @returns {Hands | null} Null unless a person is driving. */
  read() {
    const { isDriving, film, playback, human } = this.#show;
    if (!isDriving) return null;
    this.#droveAt = performance.now();
    const pad = this.#gamepad.read();
    for (const key of pad.keys) if (!this.#buttons.has(key)) this.#act(key);
    this.#buttons = pad.keys;
    this.pit &&= !film
      .recent(playback.tick, 1)
      .some(({ moment }) => moment.kind === "pit_stop" && moment.car === human);
    const held = (/** @type {string} */ key) => Number(this.#keys.has(key) || pad.keys.has(key));
    return {
      steer: clamp(held("ArrowLeft") - held("ArrowRight") + pad.steer, -1, 1),
      throttle: Math.max(held("ArrowUp"), pad.throttle),
      brake: Math.max(held("ArrowDown"), pad.brake),
      manual: this.manual,
      gear: this.gear,
      boost: held("b") > 0,
      pit: this.pit,
      rescue: held("g") > 0,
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
