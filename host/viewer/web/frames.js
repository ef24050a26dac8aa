// Unpacks the frames that `src/encoding/frames.rs` packs.

/** @import { Frame, Scene } from "./types.js" */

/** The bits of a frame's `flags`. */
export const Flag = Object.freeze({
  sliding: 1,
  offRoad: 2,
  boosting: 4,
  shift: 8,
  stalled: 16,
  pitting: 32,
  finished: 64,
  retired: 128,
  untimed: 256,
});

/** @type {(keyof Frame)[]} */
const CONTINUOUS = ["x", "y", "progress", "speed", "steer", "pedal", "rpm", "wobble", "roll", "pitch", "shake"];

/** The frames of some consecutive ticks. */
export class FrameChunk {
  /** How many ticks it holds so far. */
  ticks = 0;
  #scene;
  #values;
  #latest;
  #rates;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    const perTick = scene.cars.length * scene.columns.length;
    this.#values = new Float64Array(scene.chunkTicks * perTick);
    this.#latest = new Float64Array(perTick);
    this.#rates = new Float64Array(perTick);
  }

  /** @param {Uint8Array} bytes The next ticks, whole. */
  append(bytes) {
    const { columns } = this.#scene;
    const [values, latest, rates] = [this.#values, this.#latest, this.#rates];
    let at = 0;
    const varint = () => {
      for (let value = 0, scale = 1; ; scale *= 128) {
        const byte = bytes[at++];
        value += (byte & 127) * scale;
        if (!(byte & 128)) return value;
      }
    };
    for (; at < bytes.length; this.ticks++) {
      for (let slot = 0; slot < latest.length;) {
        const mask = varint();
        for (let column = 0; column < columns.length; column++, slot++) {
          const zigzag = (mask >> column) & 1 ? varint() : 0;
          const change = rates[slot] + (zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2);
          if (columns[column].smooth) rates[slot] = change;
          latest[slot] += change;
          values[this.ticks * latest.length + slot] = latest[slot] * columns[column].step;
        }
      }
    }
  }

  /**
   * A quick way to read one column.
   * @param {keyof Frame} name
   * @returns {(tick: number, car: number) => number} With the tick counted from the chunk's first.
   */
  column(name) {
    const { columns, cars } = this.#scene;
    const column = columns.findIndex((each) => each.name === name);
    return (tick, car) => this.#values[(tick * cars.length + car) * columns.length + column];
  }

  /**
   * @param {number} tick Counted from the chunk's first.
   * @param {number} car
   */
  frame(tick, car) {
    const { columns, cars } = this.#scene;
    const first = (tick * cars.length + car) * columns.length;
    const frame = /** @type {Frame} */ ({});
    columns.forEach(({ name }, column) => (frame[name] = this.#values[first + column]));
    return frame;
  }
}

/**
 * The turn from one direction to another, within ±π.
 * @param {number} from
 * @param {number} to
 */
export function turn(from, to) {
  return to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));
}

/**
 * The lap that a car is on, from 1; after the flag, the one that it finished.
 * @param {Frame} frame
 * @param {Scene} scene
 */
export function lapOf({ laps, flags }, scene) {
  return Math.max(1, Math.min(scene.laps, flags & Flag.finished ? laps : laps + 1));
}

/**
 * The direction in which a car is going, for a camera: its nose's while it is slow or goes backwards.
 * @param {Frame} frame
 */
export function courseOf({ yaw, slip, speed }) {
  return yaw - (speed > 6 && Math.abs(slip) < Math.PI / 2 ? slip : 0);
}

/**
 * Moves a frame a share of the way to the next.
 * @param {Frame} frame
 * @param {Frame} next
 * @param {number} share
 */
export function blend(frame, next, share) {
  for (const name of CONTINUOUS) frame[name] += (next[name] - frame[name]) * share;
  frame.yaw += turn(frame.yaw, next.yaw) * share;
  frame.slip += turn(frame.slip, next.slip) * share;
  return frame;
}
