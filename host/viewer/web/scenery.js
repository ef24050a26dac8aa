// Trees and a grandstand, well clear of the road. They give the eye something to judge speed by.

import { outside, sectionAt, sectionOf, steps } from "./geometry.js";

/** @import { Picture } from "./circuit.js" */
/** @import { Pair, Track } from "./types.js" */

/** The side of the squares in which the ground is marked as taken, m. */
const CELL = 8;
/** Tracks longer than this stay bare, m. */
const LONGEST = 30_000;

/** The ground that roads take up. */
class Ground {
  /** @type {Set<number>} */
  #taken = new Set();

  /**
   * @param {Track} track
   * @param {number} margin Beyond the road's edges, m.
   */
  constructor(track, margin) {
    for (const segment of track.segments) {
      for (const along of steps(0, segment.length, Math.min(4000, segment.length / (CELL / 2)))) {
        const section = sectionOf(segment, along);
        const width = section.left + section.right;
        for (const beyond of steps(-width - margin, margin, Math.min(50, (width + 2 * margin) / (CELL / 2)))) {
          this.#taken.add(cellOf(outside(section, 1, beyond)));
        }
      }
    }
  }

  /** @param {Pair} point */
  isFree(point) {
    return !this.#taken.has(cellOf(point));
  }
}

/** @param {Pair} point */
function cellOf([x, y]) {
  return Math.floor(x / CELL) * 65_537 + Math.floor(y / CELL);
}

/**
 * @param {Picture} picture
 * @param {Track} track
 */
export function plantScenery(picture, track) {
  if (track.segments.reduce((sum, segment) => sum + segment.length, 0) > LONGEST) return;
  const clearance = Math.min(60, Math.max(30, 24 + (track.pits?.lane_offset ?? 0)));
  plantTrees(picture, track, new Ground(track, clearance), clearance);
  buildStand(picture, track, new Ground(track, 3));
}

/**
 * @param {Picture} picture
 * @param {Track} track
 * @param {Ground} ground
 * @param {number} clearance
 */
function plantTrees(picture, track, ground, clearance) {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (const distance of steps(0, track.length, Math.min(400, track.length / 14))) {
    const beyond = clearance + 110 * random() ** 2;
    const [x, y] = outside(sectionAt(track, distance), random() < 0.5 ? 1 : -1, beyond);
    for (let trees = 1 + 6 * random(); trees > 0; trees--) {
      /** @type {Pair} */
      const place = [x + 26 * (random() - 0.5), y + 26 * (random() - 0.5)];
      const radius = 2.6 + 3 * random();
      if (!ground.isFree(place)) continue;
      picture.disc("shade", [place[0] + 0.3 * radius, place[1] - 0.35 * radius], radius);
      picture.disc("tree", place, radius);
      picture.disc("crown", [place[0] - 0.2 * radius, place[1] + 0.22 * radius], 0.62 * radius);
    }
  }
}

/**
 * Opposite the pits, beside the line.
 * @param {Picture} picture
 * @param {Track} track
 * @param {Ground} ground
 */
function buildStand(picture, track, ground) {
  const side = -(track.pits?.side ?? 1);
  for (const start of [-50, -24, 2, 28]) {
    const section = sectionAt(track, start + 12);
    /** @type {(from: number, to: number) => [Pair, Pair][]} */
    const band = (from, to) =>
      [-12, 12].map((ahead) => [outside(section, side, from, ahead), outside(section, side, to, ahead)]);
    if (
      !band(16, 27)
        .flat()
        .every((corner) => ground.isFree(corner))
    )
      continue;
    picture.strip("concrete", band(16, 27));
    for (const row of [16.6, 18.1, 19.6, 21.1]) picture.strip("seats", band(row, row + 1));
    picture.strip("roof", band(22.6, 27));
  }
}
