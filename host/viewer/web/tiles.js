// A picture of filled shapes in coats of paint, filed by place so that only what is in sight is drawn.

import { enclose, trace } from "./geometry.js";

/** @import { Box } from "./geometry.js" */
/** @import { Place } from "./types.js" */

/** The side of a tile, m. */
const TILE = 250;

/** @template {string} Coat */
export class Tiles {
  /** @type {Map<string, {box: Box, paths: Map<Coat, Path2D>}>} */
  #tiles = new Map();
  #coats;

  /** @param {Record<Coat, string>} coats The colour of each, from the bottom up. */
  constructor(coats) {
    this.#coats = /** @type {[Coat, string][]} */ (Object.entries(coats));
  }

  /**
   * @param {Coat} coat
   * @param {Place[]} corners
   */
  polygon(coat, corners) {
    // Where shapes of opposite sense overlap, a path has a hole.
    const [x0, y0] = corners[0];
    const area = corners.reduce((sum, [x, y], index) => {
      const next = corners[(index + 1) % corners.length];
      return sum + (x - x0) * (next[1] - y0) - (y - y0) * (next[0] - x0);
    }, 0);
    trace(this.#path(coat, corners), area < 0 ? corners.toReversed() : corners).closePath();
  }

  /**
   * Fills between two lines.
   * @param {Coat} coat
   * @param {Place[][]} rungs A point of each line, at places along them.
   */
  strip(coat, rungs) {
    this.polygon(coat, [...rungs.map((rung) => rung[0]), ...rungs.map((rung) => rung[1]).reverse()]);
  }

  /**
   * @param {Coat} coat
   * @param {Place} centre
   * @param {number} radius
   */
  disc(coat, [x, y], radius) {
    const path = this.#path(coat, [
      [x - radius, y - radius],
      [x + radius, y + radius],
    ]);
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /**
   * @param {CanvasRenderingContext2D} context In world coordinates.
   * @param {Box} sight
   */
  draw(context, sight) {
    const seen = [...this.#tiles.values()].filter(
      ({ box }) => box.left < sight.right && box.right > sight.left && box.bottom < sight.top && box.top > sight.bottom,
    );
    for (const [coat, colour] of this.#coats) {
      context.fillStyle = colour;
      for (const { paths } of seen) {
        const path = paths.get(coat);
        if (path) context.fill(path);
      }
    }
  }

  /**
   * @param {Coat} coat
   * @param {Place[]} points
   */
  #path(coat, points) {
    const key = points[0].map((coordinate) => Math.floor(coordinate / TILE)).join();
    const tile = this.#tiles.get(key) ?? { box: enclose([]), paths: new Map() };
    const path = tile.paths.get(coat) ?? new Path2D();
    enclose(points, tile.box);
    this.#tiles.set(key, tile);
    tile.paths.set(coat, path);
    return path;
  }
}
