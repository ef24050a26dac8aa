// The height of the ground. A track gives it only for its road, so the land around is made to fit.

import { SHOULDER, beside, clamp, project, relative, sectionOf, steps, valueAt, wrap } from "./geometry.js";

/** @import { Box, Section } from "./geometry.js" */
/** @import { Pair, Place, Point, Segment, Track } from "./types.js" */

/** How far the land reaches beyond the track's box, m. */
const MARGIN = 350;
/** The most cells along a side of the grid, and the least size of one, m. */
const [MOST_CELLS, LEAST_CELL] = [130, 8];
/** How far the land stays below the road, m. */
const CLEARANCE = 0.2;
/** The width of the slope from an apron down to the land, and the most that it drops, m. */
export const [BANK_WIDTH, BANK_DROP] = [5, 3];
/** Hills begin at the first distance from the road, and have their full height at the second, m. */
const [HILLS_FROM, HILLS_TO, HILL_HEIGHT] = [90, 350, 45];

export class Terrain {
  #track;
  #heights;

  /**
   * @param {Track} track
   * @param {Box} box
   */
  constructor(track, { left, bottom, right, top }) {
    this.#track = track;
    this.cell = Math.max(LEAST_CELL, (Math.max(right - left, top - bottom) + 2 * MARGIN) / MOST_CELLS);
    /** @type {Pair} */
    this.origin = [left - MARGIN, bottom - MARGIN];
    this.columns = Math.ceil((right - left + 2 * MARGIN) / this.cell) + 1;
    this.rows = Math.ceil((top - bottom + 2 * MARGIN) / this.cell) + 1;
    this.#heights = new Float64Array(this.columns * this.rows).fill(Infinity);
    for (const segment of track.segments) this.#cutFor(segment);
    this.#fillIn();
  }

  /**
   * How far to the right and to the left of the centre line the ground belongs to the road: out to
   * the barrier, and under the pits. Distances to the right are negative.
   * @param {Segment} segment
   * @param {number} along
   * @param {Section} section That place's.
   */
  apron(segment, along, { banked, left, right }) {
    const { pits, length } = this.#track;
    const isAtPits =
      pits && wrap(segment.distance + along - pits.entry, length) < wrap(pits.exit - pits.entry, length) + 60;
    return [-1, 1].map((side, index) => {
      const barrier = valueAt(segment, (side > 0 ? segment.left : segment.right).barrier, along);
      const garages = isAtPits && pits.side === side ? (side > 0 ? left : right) + pits.lane_offset + 13 : 0;
      // On the inside of a turn it must end before the turn's centre.
      const most = side * segment.curvature > 0 ? 0.9 / Math.abs(segment.curvature) : Infinity;
      const shoulder = side * banked[index];
      return side * Math.max(shoulder, Math.min(most, Math.max(shoulder + SHOULDER, barrier + 0.5, garages)));
    });
  }

  /**
   * The height at which a car stands, or a camera.
   * @param {Segment} segment The one that it is in.
   * @param {Place} place
   */
  groundAt(segment, place) {
    const [along, left] = project(segment, place);
    const section = sectionOf(segment, clamp(along, -10, segment.length + 10));
    const [rightEnd, leftEnd] = this.apron(segment, along, section);
    const [height, beyond] = [beside(section, left)[2], Math.max(left - leftEnd, rightEnd - left)];
    if (beyond <= 0) return height;
    const land = this.landAt(place);
    return Math.max(land, height + (land - height) * Math.min(1, beyond / BANK_WIDTH));
  }

  /**
   * The height of the land, which near the road lies under the apron.
   * @param {Place} place
   */
  landAt(place) {
    const [[column, east], [row, north]] = this.#cellOf(place);
    const at = (/** @type {number} */ right, /** @type {number} */ up) => this.corner(column + right, row + up)[2];
    // A cell is two triangles, which meet on the diagonal from its first corner.
    const between = east > north ? at(1, 0) : at(0, 1);
    return at(0, 0) + (between - at(0, 0)) * Math.max(east, north) + (at(1, 1) - between) * Math.min(east, north);
  }

  /**
   * A point of the grid, or the nearest to one beyond it.
   * @param {number} column
   * @param {number} row
   * @returns {Point}
   */
  corner(column, row) {
    const index = clamp(row, 0, this.rows - 1) * this.columns + clamp(column, 0, this.columns - 1);
    return [this.origin[0] + column * this.cell, this.origin[1] + row * this.cell, this.#heights[index]];
  }

  /**
   * For each axis, the cell of a place and the share of the way across it.
   * @param {Place} place
   */
  #cellOf(place) {
    return [this.columns, this.rows].map((count, axis) => {
      const cells = clamp((place[axis] - this.origin[axis]) / this.cell, 0, count - 1.001);
      return [Math.floor(cells), cells % 1];
    });
  }

  /**
   * Puts the corners of every cell that a segment touches below its surface.
   * @param {Segment} segment
   */
  #cutFor(segment) {
    const spacing = this.cell / 3;
    for (const along of steps(0, segment.length, segment.length / spacing)) {
      const section = sectionOf(segment, along);
      const [from, to] = this.apron(segment, along, section);
      for (const left of steps(from, to, (to - from) / spacing)) {
        const point = beside(section, left);
        const tilt = left < section.banked[0] || left > section.banked[1] ? 0 : section.tilt;
        const [[column], [row]] = this.#cellOf(point);
        for (let corner = 0; corner < 4; corner++) {
          const [x, y] = [column + (corner & 1), row + (corner >> 1)];
          const [ahead, aside] = relative(section, this.corner(x, y));
          const height = point[2] + section.climb * ahead + tilt * (aside - left) - CLEARANCE;
          this.#heights[y * this.columns + x] = Math.min(this.#heights[y * this.columns + x], height);
        }
      }
    }
  }

  /** Spreads the heights outwards from the road, smooths them, and adds hills far from it. */
  #fillIn() {
    const [heights, { columns }] = [this.#heights, this];
    const neighbours = (/** @type {number} */ at) => [
      at % columns > 0 ? at - 1 : at,
      (at + 1) % columns > 0 ? at + 1 : at,
      at >= columns ? at - columns : at,
      at + columns < heights.length ? at + columns : at,
    ];
    const queue = [...heights.keys()].filter((at) => heights[at] < Infinity);
    const [fixed, distances] = [queue.length, new Float64Array(heights.length)];
    for (const at of queue) {
      for (const next of neighbours(at).filter((each) => heights[each] === Infinity)) {
        [heights[next], distances[next]] = [heights[at], distances[at] + this.cell];
        queue.push(next);
      }
    }
    const free = queue.slice(fixed).map((at) => ({ at, around: neighbours(at) }));
    for (let round = 0; round < 20; round++) {
      for (const { at, around } of free) heights[at] = around.reduce((sum, next) => sum + heights[next], 0) / 4;
    }
    for (const { at } of free) {
      const [x, y] = this.corner(at % columns, Math.floor(at / columns));
      const share = clamp((distances[at] - HILLS_FROM) / (HILLS_TO - HILLS_FROM), 0, 1);
      const waves = Math.sin(x / 170 + 2 * Math.sin(y / 260)) * Math.cos(y / 140 + Math.sin(x / 310));
      heights[at] += HILL_HEIGHT * share * share * (3 - 2 * share) * (0.55 + 0.45 * waves);
    }
  }
}
