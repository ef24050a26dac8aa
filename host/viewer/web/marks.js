// Skid marks. They are made from the frames, so they are right after any seek.

import { Flag } from "./frames.js";
import { shifted } from "./geometry.js";

/** @import { Film } from "./film.js" */
/** @import { FrameChunk } from "./frames.js" */
/** @import { Car } from "./types.js" */

/** How long a mark takes to fade, s. */
const LIFE = 25;
/** The marks of this many ticks fade as one. It divides the ticks of a chunk. */
const BATCH = 32;

export class Marks {
  /** @type {WeakMap<FrameChunk, Path2D[]>} */
  #finished = new WeakMap();

  /**
   * @param {CanvasRenderingContext2D} context In world coordinates.
   * @param {Film} film
   * @param {number} tick
   */
  draw(context, film, tick) {
    const { cars, chunkTicks } = film.scene;
    const oldest = Math.max(0, BATCH * Math.ceil(film.tickAfter(tick, -LIFE) / BATCH));
    context.lineWidth = 0.17 * cars[0].width;
    context.lineJoin = "bevel";
    for (let first = oldest; first < tick; first += BATCH) {
      const chunk = film.frames.peek(film.chunkOf(first));
      if (!chunk) continue;
      const start = first % chunkTicks;
      const end = Math.min(start + BATCH, start + Math.floor(tick - first), chunk.ticks - 1);
      const paths = this.#finished.get(chunk) ?? [];
      const path = (tick > first + BATCH && paths[start / BATCH]) || lay(chunk, cars, start, end);
      if (end === Math.min(start + BATCH, chunkTicks - 1)) paths[start / BATCH] = path;
      this.#finished.set(chunk, paths);
      context.strokeStyle = `rgb(6 7 9 / ${0.42 * (1 - (film.timeAt(tick) - film.timeAt(first)) / LIFE)})`;
      context.stroke(path);
    }
  }
}

/**
 * The tracks of the rear wheels wherever a car slides or is off the road.
 * @param {FrameChunk} chunk
 * @param {Car[]} cars
 * @param {number} start
 * @param {number} end
 */
function lay(chunk, cars, start, end) {
  const [x, y, yaw, flags] = /** @type {const} */ (["x", "y", "yaw", "flags"]).map((name) => chunk.column(name));
  const path = new Path2D();
  cars.forEach(({ length, width }, car) => {
    const marks = (/** @type {number} */ tick) => flags(tick, car) & (Flag.sliding | Flag.offRoad);
    for (const side of [0.4 * width, -0.4 * width]) {
      for (let tick = start; tick <= end; tick++) {
        if (!marks(tick)) continue;
        const wheel = shifted({ x: x(tick, car), y: y(tick, car), heading: yaw(tick, car) }, side, -0.29 * length);
        if (tick > start && marks(tick - 1)) path.lineTo(...wheel);
        else path.moveTo(...wheel);
      }
    }
  });
  return path;
}
