// Reads a gamepad, whether or not the browser knows its layout.

/**
 * @typedef {object} Reading
 * @property {number} steer Positive to the left.
 * @property {number} throttle
 * @property {number} brake
 * @property {Set<string>} keys Those that the pressed buttons stand for.
 */

const DEAD_ZONE = 0.08;
/** The keys of the buttons A, B, X and Y and of the bumpers, which come first in every layout. */
const KEYS = ["b", "g", "p", "m", "z", "a"];
/**
 * The throttle and the brake as a button, as an axis and as a way to move the stick. For a pad that it
 * does not know, Firefox passes on Linux's own layout. There analogue triggers are axes, which rest
 * at -1 but read 0 until they are first moved.
 */
const PEDALS = [
  { button: 7, axis: 5, stick: -1 },
  { button: 6, axis: 2, stick: 1 },
];
/** A pad with fewer buttons has none for its triggers, so that its Start comes earlier. */
const FULL_SET = 12;
const [START, EARLY_START] = [9, 7];
/** On a pad without triggers, how far the stick must be pushed or pulled to work a pedal. */
const STICK_DEAD_ZONE = 0.4;

export class GamepadReader {
  /** @type {Set<number>} The axes that have been seen at rest as triggers. */
  #triggers = new Set();

  /** @returns {Reading} */
  read() {
    // Only a secure page has gamepads, which one behind a proxy may not be.
    const pad = navigator.getGamepads?.().find((each) => each?.connected);
    if (!pad) return { steer: 0, throttle: 0, brake: 0, keys: new Set() };
    const hasFullSet = pad.mapping === "standard" || pad.buttons.length >= FULL_SET;
    const keys = new Set(KEYS.filter((_, button) => pad.buttons[button]?.pressed));
    if (pad.buttons[hasFullSet ? START : EARLY_START]?.pressed) keys.add(" ");
    const [throttle, brake] = this.#pedals(pad, hasFullSet);
    const stick = pad.axes[0] ?? 0;
    return { steer: beyond(-stick, DEAD_ZONE) - beyond(stick, DEAD_ZONE), throttle, brake, keys };
  }

  /**
   * The throttle and the brake.
   * @param {Gamepad} pad
   * @param {boolean} hasButtons Whether its triggers are among its buttons.
   */
  #pedals({ mapping, axes, buttons }, hasButtons) {
    const mayHaveAxes = mapping !== "standard" && PEDALS.every(({ axis }) => axis < axes.length);
    for (const { axis } of PEDALS) if (mayHaveAxes && axes[axis] < -0.5) this.#triggers.add(axis);
    return PEDALS.map(({ button, axis, stick }) => {
      if (mayHaveAxes && this.#triggers.has(axis)) return beyond((1 + axes[axis]) / 2, DEAD_ZONE);
      if (hasButtons) return buttons[button]?.value ?? 0;
      return this.#triggers.size === 0 ? beyond(stick * (axes[1] ?? 0), STICK_DEAD_ZONE) : 0;
    });
  }
}

/**
 * The share of the way from the end of a dead zone to 1.
 * @param {number} value
 * @param {number} deadZone
 */
function beyond(value, deadZone) {
  return Math.max(0, value - deadZone) / (1 - deadZone);
}
