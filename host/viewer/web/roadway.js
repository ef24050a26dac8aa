// What is painted on the ground: road, verges, kerbs, line and pit lane. The plan and the 3D view share it.

import { beside, outside, sectionAt, sectionOf, stations, steps, valueAt, wrap } from "./geometry.js";

/** @import { Section } from "./geometry.js" */
/** @import { Pits, Point, Scene, Segment } from "./types.js" */

/**
 * What is painted on. A strip fills between two lines, given as a point of each at places along them.
 * @typedef {{strip(coat: keyof typeof ROAD_COATS, rungs: Point[][]): void}} Picture
 */

/** From the bottom up. The edge line lies under the road, so it vanishes where roads fork or cross. */
export const ROAD_COATS = {
  looseVerge: "#a8956a",
  firmVerge: "#68717b",
  pitEdge: "#e6c34a",
  pitLane: "#545a64",
  kerbWhite: "#f1f1ee",
  kerbRed: "#dc3a35",
  edge: "#e9ecef",
  road: "#42474f",
  branch: "#454b57",
  slippery: "#52677f",
  paint: "#e9ecef",
  chequer: "#15171b",
};

/** Widths, m. */
const [EDGE_LINE, KERB] = [0.35, 1.3];
/** Turns with a greater radius have no kerbs, m. */
const KERBED_RADIUS = 350;
/** The most stripes that the kerbs of a track have; those of a very long one are stretched. */
const MOST_STRIPES = 20_000;

/**
 * @param {Picture} picture
 * @param {Scene} scene
 */
export function paintRoadway(picture, scene) {
  const { track } = scene;
  const stripe = Math.max(3, track.length / MOST_STRIPES);
  for (const segment of track.segments) {
    const sections = stations(segment).map((along) => sectionOf(segment, along));
    paintRoad(picture, segment.friction < 0.8 ? "slippery" : segment.route ? "branch" : "road", sections);
    paintVerges(picture, segment);
    if (Math.abs(segment.curvature) > 1 / KERBED_RADIUS) paintKerbs(picture, segment, stripe);
  }
  // The end of a historic track may miss its start.
  const last = track.segments.findLast((segment) => segment.route === 0) ?? track.segments[0];
  paintRoad(picture, "road", [sectionOf(last, last.length - 1), sectionOf(track.segments[0], 1)]);
  paintLine(picture, sectionAt(track, 0));
  if (track.pits) paintPits(picture, new PitLane(scene, track.pits));
}

/**
 * @param {Picture} picture
 * @param {keyof typeof ROAD_COATS} surface
 * @param {Section[]} sections
 */
function paintRoad(picture, surface, sections) {
  for (const side of [1, -1]) {
    const rungs = sections.map((section) => [outside(section, side, EDGE_LINE), outside(section, side, -EDGE_LINE)]);
    picture.strip("edge", rungs);
  }
  const rungs = sections.map((section) => [outside(section, 1, 0), outside(section, -1, 0)]);
  picture.strip(surface, rungs);
}

/**
 * @param {Picture} picture
 * @param {Segment} segment
 */
function paintVerges(picture, segment) {
  for (const [side, { verge, verge_friction: grip }] of /** @type {const} */ ([
    [1, segment.left],
    [-1, segment.right],
  ])) {
    if (verge[0] + verge[1] === 0) continue;
    picture.strip(
      grip < 0.8 * segment.friction ? "looseVerge" : "firmVerge",
      stations(segment).map((along) => {
        const section = sectionOf(segment, along);
        return [outside(section, side, 0), outside(section, side, valueAt(segment, verge, along))];
      }),
    );
  }
}

/**
 * On the inside of a turn, and of a tight one on the outside too.
 * @param {Picture} picture
 * @param {Segment} segment
 * @param {number} stripe The length of a stripe, m.
 */
function paintKerbs(picture, segment, stripe) {
  const inside = Math.sign(segment.curvature);
  for (const side of Math.abs(segment.curvature) > 3 / KERBED_RADIUS ? [inside, -inside] : [inside]) {
    const width = (side > 0 ? segment.left : segment.right).width[0];
    const length = segment.length * (1 - side * width * segment.curvature);
    const rungs = steps(0, segment.length, 2 * Math.max(1, Math.round(length / stripe / 2))).map((along) => {
      const section = sectionOf(segment, along);
      return [outside(section, side, 0), outside(section, side, EDGE_LINE + KERB)];
    });
    picture.strip("kerbWhite", rungs);
    for (let at = 0; at + 1 < rungs.length; at += 2) picture.strip("kerbRed", rungs.slice(at, at + 2));
  }
}

/**
 * @param {Picture} picture
 * @param {Section} line
 */
function paintLine(picture, line) {
  const across = steps(-line.right, line.left, Math.min(40, (line.left + line.right) / 1.2));
  const size = across[1] - across[0];
  across.slice(1).forEach((left, column) => {
    for (const row of [0, 1, 2]) {
      const rungs = [row - 1.5, row - 0.5].map((ahead) => rung(line, left - size, left, ahead * size));
      picture.strip((row + column) % 2 ? "paint" : "chequer", rungs);
    }
  });
}

/**
 * @param {Section} section
 * @param {number} from
 * @param {number} to
 * @param {number} ahead
 */
function rung(section, from, to, ahead) {
  return [beside(section, from, ahead), beside(section, to, ahead)];
}

/** The measures of the pit lane, m. Places along it count from the entry, and across it from the road's edge. */
export class PitLane {
  #track;
  #pits;

  /**
   * @param {Scene} scene
   * @param {Pits} pits
   */
  constructor({ track, cars }, pits) {
    this.#track = track;
    this.#pits = pits;
    const [start, end, exit] = [pits.lane_start, pits.lane_end, pits.exit].map((at) =>
      wrap(at - pits.entry, track.length),
    );
    this.exit = exit;
    this.middle = pits.lane_offset;
    this.halfWidth = Math.min(pits.lane_offset - 0.5, 1.5 * cars[0].width);
    /** Where the cars' boxes begin and end. */
    this.dividers = steps(start, end, cars.length);
  }

  /**
   * A rung across it.
   * @param {number} at
   * @param {number} from
   * @param {number} to
   */
  across(at, from, to) {
    const section = sectionAt(this.#track, this.#pits.entry + at);
    return [from, to].map((beyond) => outside(section, this.#pits.side, beyond));
  }
}

/**
 * The lane with its ways in and out, and a box for each car.
 * @param {Picture} picture
 * @param {PitLane} lane
 */
function paintPits(picture, lane) {
  const { exit, halfWidth, dividers } = lane;
  const [turnIn, turnOut] = [Math.min(70, Math.max(20, dividers[0])), 55];
  for (const [coat, width] of /** @type {const} */ ([
    ["pitEdge", halfWidth + 0.3],
    ["pitLane", halfWidth],
  ])) {
    picture.strip(
      coat,
      steps(0, exit + turnOut, Math.min(1000, exit / 3)).map((at) => {
        const share = Math.min(1, at / turnIn, (exit + turnOut - at) / turnOut);
        const middle = -halfWidth + (lane.middle + halfWidth) * share * share * (3 - 2 * share);
        return lane.across(at, middle - width, middle + width);
      }),
    );
  }
  for (const at of dividers) {
    picture.strip(
      "paint",
      [at - 0.12, at + 0.12].map((edge) => lane.across(edge, lane.middle, lane.middle + halfWidth)),
    );
  }
}
