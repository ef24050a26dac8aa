// Reads a gamepad, whether or not the browser knows its layout.

/**
 * @typedef {object} Reading
 * @property {number} steer Positive to the left.
 * @property {number} throttle
 * @property {number} brake
 * @property {Set<string>} keys Those that the pressed buttons stand for.
 */

const DEAD_ZONE = 0.08;
/** The keys of the buttons A, B, X and Y and of the bumpers, which come first in both layouts. */
const KEYS = ["b", "g", "p", "m", "z", "a"];
/** The buttons of the standard layout. */
const STANDARD = { brake: 6, throttle: 7, start: 9 };
/**
 * Linux's own layout, which Firefox passes on for a pad that it does not know. The triggers are axes,
 * which rest at -1 but read 0 until they are first moved.
 */
const RAW = { brake: 2, throttle: 5, start: 7 };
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
    const layout = pad.mapping === "standard" ? STANDARD : RAW;
    const keys = new Set(KEYS.filter((_, button) => pad.buttons[button]?.pressed));
    if (pad.buttons[layout.start]?.pressed) keys.add(" ");
    const [throttle, brake] =
      layout === STANDARD
        ? [STANDARD.throttle, STANDARD.brake].map((at) => pad.buttons[at]?.value ?? 0)
        : this.#rawPedals(pad);
    const stick = pad.axes[0] ?? 0;
    return { steer: beyond(-stick, DEAD_ZONE) - beyond(stick, DEAD_ZONE), throttle, brake, keys };
  }

  /**
   * The throttle and the brake.
   * @param {Gamepad} pad
   */
  #rawPedals({ axes }) {
    for (const axis of [RAW.throttle, RAW.brake])
      if (axes.length > RAW.throttle && axes[axis] < -0.5) this.#triggers.add(axis);
    if (this.#triggers.size === 0) return [-1, 1].map((way) => beyond(way * (axes[1] ?? 0), STICK_DEAD_ZONE));
    return [RAW.throttle, RAW.brake].map((axis) =>
      this.#triggers.has(axis) ? beyond((1 + axes[axis]) / 2, DEAD_ZONE) : 0,
    );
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
