// Which part of the world is on the screen.

import { courseOf, turn } from "./frames.js";
import { clamp, enclose } from "./geometry.js";

/** @import { Box } from "./geometry.js" */
/** @import { Frame, Pair } from "./types.js" */
/** @typedef {typeof MODES[number]} Mode */

/** `chase` follows with the car's direction of travel upwards. The last two are in 3D. */
export const MODES = /** @type {const} */ (["overview", "free", "follow", "chase", "behind", "trackside"]);
/** How quickly it glides to where it should be, 1/s. */
const GLIDE = 7;
/** The height of the window when it turns with a car, m: enough to see a turn in time. */
const CHASE_VIEW = 140;
/** Pixels a metre. */
const [LEAST_SCALE, MOST_SCALE] = [1e-5, 120];

export class Camera {
  /** @type {Mode} */
  mode = "overview";
  /** Why there is no 3D view, if there is none. The plan then stands in for it. */
  without3d = "";
  /** How much the user has zoomed the 3D view in. */
  closeness = 1;
  /** The point of the world in the middle of the window. */
  x = 0;
  y = 0;
  /** Pixels a metre; 0 until it is first aimed. */
  scale = 0;
  /** The direction of the world that points right on the screen. */
  angle = 0;
  /** The part of the screen that no panel covers, in pixels. */
  window = new DOMRect();
  /** The scale at which it follows a car; 0 until the user zooms. */
  #closeScale = 0;
  /** @type {Pair} From its target to where it is. This fades, so a fast car is held without lag. */
  #lag = [0, 0];
  #subject = "";

  get isFollowing() {
    return this.mode !== "overview" && this.mode !== "free";
  }

  get wants3d() {
    return this.mode === "behind" || this.mode === "trackside";
  }

  get is3d() {
    return this.wants3d && !this.without3d;
  }

  /**
   * @param {number} seconds Since the last call.
   * @param {Box} track
   * @param {number} car The index of the chosen car.
   * @param {Frame} frame That car.
   * @param {number} carLength
   */
  aim(seconds, track, car, frame, carLength) {
    const { x, y, scale, angle } = this.#target(track, frame, carLength);
    const subject = this.isFollowing ? `${this.mode} ${car}` : this.mode;
    // It cuts to a car that is far away, since gliding there would only be a blur.
    const isFar = this.isFollowing && Math.hypot(this.x - x, this.y - y) * this.scale > 2 * innerWidth;
    if (subject !== this.#subject) this.#lag = isFar ? [0, 0] : [this.x - x, this.y - y];
    this.#subject = subject;
    const left = this.scale === 0 ? 0 : Math.exp(-GLIDE * seconds);
    /** @type {(error: number, least: number) => number} */
    const fade = (error, least) => (Math.abs(error * left) > least ? error * left : 0);
    this.#lag = [fade(this.#lag[0], 0.1 / scale), fade(this.#lag[1], 0.1 / scale)];
    [this.x, this.y] = [x + this.#lag[0], y + this.#lag[1]];
    this.scale = scale * Math.exp(fade(Math.log((this.scale || scale) / scale), 1e-3));
    this.angle = angle + fade(turn(angle, this.angle), 1e-3);
  }

  /**
   * @param {Box} track
   * @param {Frame} frame
   * @param {number} carLength
   */
  #target({ left, bottom, right, top }, frame, carLength) {
    const { width, height } = this.window;
    if (this.mode === "free") return this;
    if (this.mode === "overview") {
      const scale = Math.max(LEAST_SCALE, Math.min(width / (right - left), height / (top - bottom)));
      return { x: (left + right) / 2, y: (bottom + top) / 2, scale, angle: 0 };
    }
    const scale = this.#closeScale || Math.max(1, height / (this.mode === "chase" ? CHASE_VIEW : 16 * carLength));
    if (this.mode !== "chase") return { x: frame.x, y: frame.y, scale, angle: 0 };
    const ahead = (0.3 * height) / scale;
    const [x, y] = [frame.x - ahead * Math.sin(this.angle), frame.y + ahead * Math.cos(this.angle)];
    return { x, y, scale, angle: courseOf(frame) - Math.PI / 2 };
  }

  /**
   * Drags the world by some pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    if (this.is3d) return;
    const { x, y, width, height } = this.window;
    [this.x, this.y] = this.toWorld([x + width / 2 - right, y + height / 2 - down]);
    this.mode = "free";
    this.#lag = [0, 0];
  }

  /**
   * @param {number} factor
   * @param {Pair} [fixed] The pixel that stays in place, unless a car is followed.
   */
  zoom(factor, fixed = this.toScreen([this.x, this.y])) {
    const place = this.toWorld(fixed);
    const scale = this.isFollowing ? this.#closeScale || this.scale : this.scale;
    if (this.is3d) {
      this.closeness = clamp(this.closeness * factor, 0.1, 2);
    } else if (this.isFollowing) {
      this.#closeScale = clamp(scale * factor, LEAST_SCALE, MOST_SCALE);
    } else {
      this.scale = clamp(scale * factor, LEAST_SCALE, MOST_SCALE);
      const moved = this.toScreen(place);
      this.pan(fixed[0] - moved[0], fixed[1] - moved[1]);
    }
  }

  /** From the world, whose y is up, to pixels. */
  get matrix() {
    const { x, y, width, height } = this.window;
    const [cos, sin] = [Math.cos(this.angle) * this.scale, Math.sin(this.angle) * this.scale];
    return new DOMMatrix([cos, sin, sin, -cos, x + width / 2, y + height / 2]).translateSelf(-this.x, -this.y);
  }

  /** @param {Pair} point */
  toScreen(point) {
    return transformed(this.matrix, point);
  }

  /** @param {Pair} pixel */
  toWorld(pixel) {
    return transformed(this.matrix.inverse(), pixel);
  }

  /** The part of the world that the whole screen shows. */
  get sight() {
    /** @type {Pair[]} */
    const corners = [
      [0, 0],
      [innerWidth, 0],
      [0, innerHeight],
      [innerWidth, innerHeight],
    ];
    return enclose(corners.map((corner) => this.toWorld(corner)));
  }
}

/**
 * @param {DOMMatrix} matrix
 * @param {Pair} point
 * @returns {Pair}
 */
export function transformed({ a, b, c, d, e, f }, [x, y]) {
  return [a * x + c * y + e, b * x + d * y + f];
}
