// The picture of a track: road, verges, kerbs, line, pits, barriers and obstacles.

import { beside, enclose, outside, sectionAt, sectionOf, stations, steps, trace, valueAt, wrap } from "./geometry.js";
import { plantScenery } from "./scenery.js";
import { Tiles } from "./tiles.js";

/** @import { Section } from "./geometry.js" */
/** @import { Pair, Pits, Scene, Segment, Track } from "./types.js" */
/** @typedef {Tiles<keyof typeof COATS>} Picture */

/** The edge line lies under the road, so it vanishes where roads fork or cross. */
export const COATS = {
  lawn: "#2f6a3c",
  shade: "#16381f",
  tree: "#1f5330",
  crown: "#2c6b39",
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
  concrete: "#8e97a3",
  seats: "#39506e",
  roof: "#d5dae1",
  hazard: "#ffc21a",
  hazardStripe: "#1b1c20",
};

/** Widths, m. */
const [EDGE_LINE, KERB, LAWN] = [0.35, 1.3, 14];
/** Turns with a greater radius have no kerbs, m. */
const KERBED_RADIUS = 350;
/** The most stripes that the kerbs of a track have; those of a very long one are stretched. */
const MOST_STRIPES = 20_000;

export class Circuit {
  /** @type {Picture} */
  picture = new Tiles(COATS);
  /** The centre lines of all routes. */
  outline = new Path2D();
  barriers = new Path2D();
  box = enclose([]);

  /** @param {Scene} scene */
  constructor({ track, cars }) {
    const stripe = Math.max(3, track.length / MOST_STRIPES);
    const margin = LAWN + (track.pits?.lane_offset ?? 0);
    for (const segment of track.segments) {
      const sections = stations(segment).map((along) => sectionOf(segment, along));
      paintRoad(this.picture, segment.friction < 0.8 ? "slippery" : segment.route ? "branch" : "road", sections);
      paintVerges(this.picture, segment);
      if (Math.abs(segment.curvature) > 1 / KERBED_RADIUS) paintKerbs(this.picture, segment, stripe);
      trace(
        this.outline,
        sections.map((section) => beside(section, 0)),
      );
      enclose(
        sections.flatMap((section) => [outside(section, 1, margin), outside(section, -1, margin)]),
        this.box,
      );
    }
    // The end of a historic track may miss its start.
    const last = track.segments.findLast((segment) => segment.route === 0) ?? track.segments[0];
    paintRoad(this.picture, "road", [sectionOf(last, last.length - 1), sectionOf(track.segments[0], 1)]);
    this.line = sectionAt(track, 0);
    const area = track.segments.reduce(
      (sum, { left, right, length, route }) => sum + (route ? 0 : length * (left.width[0] + right.width[0])),
      0,
    );
    /** That of the road on average, m. */
    this.width = area / track.length;
    paintLine(this.picture, this.line);
    if (track.pits) paintPits(this.picture, track, track.pits, cars[0].width, cars.length);
    track.obstacles.forEach((corners) => paintObstacle(this.picture, corners));
    track.barriers.forEach((wall) => trace(this.barriers, wall));
    plantScenery(this.picture, track);
  }
}

/**
 * @param {Picture} picture
 * @param {keyof typeof COATS} surface
 * @param {Section[]} sections
 */
function paintRoad(picture, surface, sections) {
  for (const [coat, beyond] of /** @type {const} */ ([
    ["lawn", LAWN],
    ["edge", EDGE_LINE],
    [surface, 0],
  ])) {
    picture.strip(
      coat,
      sections.map((section) => [outside(section, 1, beyond), outside(section, -1, beyond)]),
    );
  }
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
      return /** @type {[Pair, Pair]} */ ([outside(section, side, 0), outside(section, side, EDGE_LINE + KERB)]);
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
 * @returns {[Pair, Pair]}
 */
function rung(section, from, to, ahead) {
  return [beside(section, from, ahead), beside(section, to, ahead)];
}

/**
 * The lane with its ways in and out, and a box and a garage for each car.
 * @param {Picture} picture
 * @param {Track} track
 * @param {Pits} pits
 * @param {number} carWidth
 * @param {number} cars
 */
function paintPits(picture, track, pits, carWidth, cars) {
  const [start, end, exit] = [pits.lane_start, pits.lane_end, pits.exit].map((at) =>
    wrap(at - pits.entry, track.length),
  );
  const half = Math.min(pits.lane_offset - 0.5, 1.5 * carWidth);
  /** @type {(at: number, from: number, to: number) => [Pair, Pair]} */
  const across = (at, from, to) => {
    const section = sectionAt(track, pits.entry + at);
    return [outside(section, pits.side, from), outside(section, pits.side, to)];
  };
  const [turnIn, turnOut] = [Math.min(70, Math.max(20, start)), 55];
  for (const [coat, width] of /** @type {const} */ ([
    ["pitEdge", half + 0.3],
    ["pitLane", half],
  ])) {
    picture.strip(
      coat,
      steps(0, exit + turnOut, Math.min(1000, exit / 3)).map((at) => {
        const share = Math.min(1, at / turnIn, (exit + turnOut - at) / turnOut);
        const middle = -half + (pits.lane_offset + half) * share * share * (3 - 2 * share);
        return across(at, middle - width, middle + width);
      }),
    );
  }
  const [middle, far, pitch] = [pits.lane_offset, pits.lane_offset + half, (end - start) / cars];
  for (const at of steps(start, end, cars)) {
    picture.strip(
      "paint",
      [at - 0.12, at + 0.12].map((edge) => across(edge, middle, far)),
    );
    if (at >= end - pitch / 2) break;
    const places = steps(at + 0.04 * pitch, at + 0.96 * pitch, Math.min(20, pitch / 4));
    picture.strip(
      "concrete",
      places.map((place) => across(place, far + 0.3, far + 8)),
    );
    picture.strip(
      "roof",
      places.map((place) => across(place, far + 2, far + 7.4)),
    );
  }
}

/**
 * @param {Picture} picture
 * @param {Pair[]} corners
 */
function paintObstacle(picture, corners) {
  picture.polygon("hazard", corners);
  /** @type {(from: Pair, to: Pair, share: number) => Pair} */
  const between = (from, to, share) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  const [a, b, c, d] = corners;
  for (const share of [0.05, 0.35, 0.65]) {
    const rungs = [share, share + 0.14].map(
      (at) => /** @type {[Pair, Pair]} */ ([between(a, b, at), between(d, c, at + 0.16)]),
    );
    picture.strip("hazardStripe", rungs);
  }
}
