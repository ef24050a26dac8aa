// The plan of a track: its roadway, with the scenery, barriers and obstacles seen from above.

import { beside, enclose, outside, sectionAt, sectionOf, stations, trace } from "./geometry.js";
import { ROAD_COATS, paintRoadway } from "./roadway.js";
import { GARAGE_DEPTH, SCENERY_COATS, STAND_DEPTH, planScenery } from "./scenery.js";
import { Tiles } from "./tiles.js";

/** @import { Scenery } from "./scenery.js" */
/** @import { Pair, Scene } from "./types.js" */
/** @typedef {Tiles<keyof typeof COATS>} Plan */

/** From the bottom up. */
const COATS = { lawn: "#2f6a3c", shade: "#16381f", tree: "#1f5330", crown: "#2c6b39", ...ROAD_COATS, ...SCENERY_COATS };
/** The width of the mown grass beside the road, m. */
const LAWN = 14;

export class Circuit {
  /** @type {Plan} */
  picture = new Tiles(COATS);
  /** The centre lines of all routes. */
  outline = new Path2D();
  barriers = new Path2D();
  box = enclose([]);

  /** @param {Scene} scene */
  constructor(scene) {
    const { track } = scene;
    const margin = LAWN + (track.pits?.lane_offset ?? 0);
    for (const segment of track.segments) {
      const sections = stations(segment).map((along) => sectionOf(segment, along));
      const rungs = (/** @type {number} */ beyond) =>
        sections.map((section) => [outside(section, 1, beyond), outside(section, -1, beyond)]);
      this.picture.strip("lawn", rungs(LAWN));
      enclose(rungs(margin).flat(), this.box);
      trace(
        this.outline,
        sections.map((section) => beside(section, 0)),
      );
    }
    this.line = sectionAt(track, 0);
    const area = track.segments.reduce(
      (sum, { left, right, length, route }) => sum + (route ? 0 : length * (left.width[0] + right.width[0])),
      0,
    );
    /** That of the road on average, m. */
    this.width = area / track.length;
    this.scenery = planScenery(scene);
    paintRoadway(this.picture, scene);
    paintScenery(this.picture, this.scenery);
    track.obstacles.forEach((corners) => paintObstacle(this.picture, corners));
    track.barriers.forEach((wall) => trace(this.barriers, wall));
  }
}

/**
 * @param {Plan} picture
 * @param {Scenery} scenery
 */
function paintScenery(picture, { trees, stands, garages }) {
  for (const { place, radius } of trees) {
    picture.disc("shade", [place[0] + 0.3 * radius, place[1] - 0.35 * radius], radius);
    picture.disc("tree", place, radius);
    picture.disc("crown", [place[0] - 0.2 * radius, place[1] + 0.22 * radius], 0.62 * radius);
  }
  for (const stand of stands) {
    picture.strip("concrete", stand(0, STAND_DEPTH));
    for (const row of [0.6, 2.1, 3.6, 5.1]) picture.strip("seats", stand(row, row + 1));
    picture.strip("roof", stand(6.6, STAND_DEPTH));
  }
  for (const garage of garages) {
    picture.strip("concrete", garage(0, GARAGE_DEPTH));
    picture.strip("roof", garage(1.7, GARAGE_DEPTH - 0.6));
  }
}

/**
 * @param {Plan} picture
 * @param {Pair[]} corners
 */
function paintObstacle(picture, corners) {
  picture.polygon("hazard", corners);
  /** @type {(from: Pair, to: Pair, share: number) => Pair} */
  const between = (from, to, share) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  const [a, b, c, d] = corners;
  for (const share of [0.05, 0.35, 0.65]) {
    const rungs = [share, share + 0.14].map((at) => [between(a, b, at), between(d, c, at + 0.16)]);
    picture.strip("hazardStripe", rungs);
  }
}
