// Where trees, grandstands and garages stand, well clear of the road. They give the eye something to judge speed by.

import { outside, sectionAt, sectionOf, steps } from "./geometry.js";
import { PitLane } from "./roadway.js";

/** @import { Pair, Place, Point, Scene, Track } from "./types.js" */

/**
 * Gives the rungs of the strip of a building's ground between two distances from its front, m.
 * @typedef {(from: number, to: number) => Point[][]} Building
 * @typedef {{trees: {place: Pair, radius: number}[], stands: Building[], garages: Building[]}} Scenery
 */

export const SCENERY_COATS = {
  concrete: "#8e97a3",
  seats: "#39506e",
  roof: "#d5dae1",
  hazard: "#ffc21a",
  hazardStripe: "#1b1c20",
};
/** From front to back, m. */
export const [STAND_DEPTH, GARAGE_DEPTH] = [11, 7.7];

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

  /** @param {Place} point */
  isFree(point) {
    return !this.#taken.has(cellOf(point));
  }
}

/** @param {Place} point */
function cellOf([x, y]) {
  return Math.floor(x / CELL) * 65_537 + Math.floor(y / CELL);
}

/**
 * @param {Scene} scene
 * @returns {Scenery}
 */
export function planScenery(scene) {
  const { track } = scene;
  const garages = track.pits ? planGarages(new PitLane(scene, track.pits)) : [];
  const isBare = track.segments.reduce((sum, segment) => sum + segment.length, 0) > LONGEST;
  return { garages, trees: isBare ? [] : planTrees(track), stands: isBare ? [] : planStands(track) };
}

/** @param {Track} track */
function planTrees(track) {
  const clearance = Math.min(60, Math.max(30, 24 + (track.pits?.lane_offset ?? 0)));
  const ground = new Ground(track, clearance);
  /** @type {Scenery["trees"]} */
  const trees = [];
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (const distance of steps(0, track.length, Math.min(400, track.length / 14))) {
    const beyond = clearance + 110 * random() ** 2;
    const [x, y] = outside(sectionAt(track, distance), random() < 0.5 ? 1 : -1, beyond);
    for (let count = 1 + 6 * random(); count > 0; count--) {
      /** @type {Pair} */
      const place = [x + 26 * (random() - 0.5), y + 26 * (random() - 0.5)];
      const radius = 2.6 + 3 * random();
      if (ground.isFree(place)) trees.push({ place, radius });
    }
  }
  return trees;
}

/**
 * Opposite the pits, beside the line.
 * @param {Track} track
 */
function planStands(track) {
  const [side, ground] = [-(track.pits?.side ?? 1), new Ground(track, 3)];
  /** @type {Building[]} */
  const stands = [-38, -12, 14, 40].map((middle) => {
    const section = sectionAt(track, middle);
    return (from, to) => [-12, 12].map((ahead) => [from, to].map((depth) => outside(section, side, 16 + depth, ahead)));
  });
  return stands.filter((stand) => stand(0, STAND_DEPTH).every((rung) => rung.every((corner) => ground.isFree(corner))));
}

/**
 * One behind each box.
 * @param {PitLane} lane
 * @returns {Building[]}
 */
function planGarages(lane) {
  const [front, pitch] = [lane.middle + lane.halfWidth + 0.3, lane.dividers[1] - lane.dividers[0]];
  return lane.dividers.slice(0, -1).map((at) => {
    const places = steps(at + 0.04 * pitch, at + 0.96 * pitch, Math.min(20, pitch / 4));
    return (from, to) => places.map((place) => lane.across(place, front + from, front + to));
  });
}
