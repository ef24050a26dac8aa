// A track in 3D: the land, the roadway on it, and all that stands beside the road.

import { css } from "./format.js";
import { beside, outside, sectionAt, sectionOf, stations, steps, valueAt } from "./geometry.js";
import { Finish, Mesh, circle, raised } from "./mesh.js";
import { HAZE } from "./renderer.js";
import { ROAD_COATS, paintRoadway } from "./roadway.js";
import { GARAGE_DEPTH, SCENERY_COATS, STAND_DEPTH } from "./scenery.js";
import { BANK_DROP, BANK_WIDTH } from "./terrain.js";

/** @import { Material } from "./mesh.js" */
/** @import { Building, Scenery } from "./scenery.js" */
/** @import { Terrain } from "./terrain.js" */
/** @import { Car, Pair, Place, Point, Scene, Segment, Track } from "./types.js" */

/** The coats that lie on the ground, from the top down. */
const LAYERS = Object.keys(ROAD_COATS).reverse();
const LAWN = { colour: "#43854a", finish: Finish.ground, layer: LAYERS.length + 1 };
const LAND = { colour: "#3c7a44", finish: Finish.ground, layer: LAYERS.length + 2 };
const [CONCRETE, ROOF] = [{ colour: SCENERY_COATS.concrete }, { colour: SCENERY_COATS.roof }];
const DARK = { colour: SCENERY_COATS.hazardStripe };
/** The height of a barrier and the length of one of its panels, m. */
const [BARRIER_HEIGHT, PANEL] = [0.9, 6];

/**
 * @param {Scene} scene
 * @param {Scenery} scenery
 * @param {Terrain} terrain
 */
export function buildLandscape(scene, { trees, stands, garages }, terrain) {
  const [mesh, { track }] = [new Mesh(), scene];
  // What is in front comes first, so that less is drawn in vain.
  buildBarriers(mesh, track);
  buildGantry(mesh, track);
  for (const corners of track.obstacles) buildObstacle(mesh, corners, terrain);
  for (const stand of stands) buildStand(mesh, stand);
  garages.forEach((garage, car) => buildGarage(mesh, garage, scene.cars[car]));
  for (const { place, radius } of trees) buildTree(mesh, [...place, terrain.landAt(place)], radius);
  /** @type {(coat: keyof typeof ROAD_COATS, rungs: Point[][]) => void} */
  const strip = (coat, rungs) => {
    mesh.sheet({ colour: ROAD_COATS[coat], finish: Finish.ground, layer: LAYERS.indexOf(coat) + 1 }, rungs);
  };
  paintRoadway({ strip }, scene);
  for (const segment of track.segments) buildApron(mesh, segment, terrain);
  buildLand(mesh, terrain);
  return mesh;
}

/** The sky, at a distance of 1 from the eye. */
export function buildSky() {
  const mesh = new Mesh();
  const ring = circle(12);
  ring.forEach((from, index) => {
    const to = ring[(index + 1) % ring.length];
    for (const [[x, y], isHigh] of /** @type {const} */ ([
      [from, 0],
      [to, 0],
      [to, 1],
      [from, 0],
      [to, 1],
      [from, 1],
    ])) {
      mesh.vertex({ colour: isHigh ? "#5b9be0" : HAZE, finish: Finish.sky }, [x, y, 0.45 * isHigh], [0, 0, 1]);
    }
    mesh.face({ colour: "#5b9be0", finish: Finish.sky }, [
      [from[0], from[1], 0.45],
      [to[0], to[1], 0.45],
      [0, 0, 0.5],
    ]);
  });
  return mesh;
}

/**
 * @param {Mesh} mesh
 * @param {Terrain} terrain
 */
function buildLand(mesh, terrain) {
  const height = (/** @type {number} */ column, /** @type {number} */ row) => terrain.corner(column, row)[2];
  for (let row = 0; row + 1 < terrain.rows; row++) {
    for (let column = 0; column + 1 < terrain.columns; column++) {
      for (const corner of [0, 1, 3, 0, 3, 2]) {
        const [x, y] = [column + (corner & 1), row + (corner >> 1)];
        // The slopes are doubled, for the light to show them.
        const [east, north] = [height(x - 1, y) - height(x + 1, y), height(x, y - 1) - height(x, y + 1)];
        mesh.vertex(LAND, terrain.corner(x, y), [east, north, terrain.cell]);
      }
    }
  }
}

/**
 * The grass on both sides of a segment, and the banks from it down to the land.
 * @param {Mesh} mesh
 * @param {Segment} segment
 * @param {Terrain} terrain
 */
function buildApron(mesh, segment, terrain) {
  const count = Math.max(stations(segment).length - 1, segment.length / terrain.cell);
  for (const [index, side] of [-1, 1].entries()) {
    const rungs = steps(-0.2, segment.length + 0.2, count).map((along) => {
      const section = sectionOf(segment, along);
      const end = terrain.apron(segment, along, section)[index];
      const foot = beside(section, end + side * BANK_WIDTH);
      const drop = Math.min(BANK_DROP, Math.max(0, foot[2] - terrain.landAt(foot)) + 0.2);
      return [
        outside(section, side, 0),
        beside(section, section.banked[index]),
        beside(section, end),
        raised(foot, -drop),
      ];
    });
    mesh.sheet(LAWN, rungs);
  }
}

/**
 * A track's walls have no height and its segments do not know the openings, so both are needed.
 * @param {Mesh} mesh
 * @param {Track} track
 */
function buildBarriers(mesh, track) {
  const cellOf = (/** @type {Place} */ [x, y]) => `${Math.round(x / 2)} ${Math.round(y / 2)}`;
  const walled = new Set();
  for (const [from, to] of track.barriers) {
    for (const share of steps(0, 1, 8)) {
      const [x, y] = [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * share);
      for (const corner of [0, 1, 2, 3]) walled.add(cellOf([x + (corner & 1) - 0.5, y + (corner >> 1) - 0.5]));
    }
  }
  for (const segment of walled.size > 0 ? track.segments : []) {
    for (const [side, { barrier }] of /** @type {const} */ ([
      [1, segment.left],
      [-1, segment.right],
    ])) {
      if (barrier[0] + barrier[1] === 0) continue;
      const count = Math.max(segment.length / PANEL, (stations(segment).length - 1) / 3);
      const feet = steps(0, segment.length, count).map((along) =>
        beside(sectionOf(segment, along), side * valueAt(segment, barrier, along)),
      );
      feet.slice(1).forEach((foot, index) => {
        const ends = [feet[index], foot];
        if (!ends.every((end) => walled.has(cellOf(end)))) return;
        const rungs = ends.map((end) => [raised(end, -0.5), raised(end, BARRIER_HEIGHT)]);
        mesh.sheet({ colour: index % 4 === 1 ? "#4a78b8" : "#d9dee5" }, rungs);
      });
    }
  }
}

/**
 * A block over a strip of ground.
 * @param {Mesh} mesh
 * @param {Material} material
 * @param {Point[][]} rungs
 * @param {Pair} heights Of its bottom and its top.
 */
function buildBlock(mesh, material, rungs, [bottom, top]) {
  mesh.solid(
    material,
    rungs.map(([near, far]) => [raised(near, bottom), raised(far, bottom), raised(far, top), raised(near, top)]),
  );
}

/**
 * A chequered bridge over the line.
 * @param {Mesh} mesh
 * @param {Track} track
 */
function buildGantry(mesh, track) {
  const line = sectionAt(track, 0);
  /** @type {(from: number, to: number) => Point[][]} */
  const rungs = (from, to) => [-0.3, 0.3].map((ahead) => [beside(line, from, ahead), beside(line, to, ahead)]);
  for (const left of line.banked) buildBlock(mesh, CONCRETE, rungs(left - 0.25, left + 0.25), [-1, 9]);
  const across = steps(...line.banked, Math.min(60, line.banked[1] - line.banked[0]));
  across.slice(1).forEach((left, column) => {
    for (const row of [0, 1])
      buildBlock(mesh, (row + column) % 2 ? ROOF : DARK, rungs(across[column], left), [9 + row, 10 + row]);
  });
}

/**
 * @param {Mesh} mesh
 * @param {Pair[]} corners
 * @param {Terrain} terrain
 */
function buildObstacle(mesh, corners, terrain) {
  const [a, b, c, d] = corners.map((corner) => /** @type {Point} */ ([...corner, terrain.landAt(corner)]));
  const rungs = [
    [a, b],
    [d, c],
  ];
  buildBlock(mesh, { colour: SCENERY_COATS.hazard }, rungs, [-0.5, 0.8]);
  buildBlock(mesh, DARK, rungs, [0.8, 1.2]);
  buildBlock(mesh, { colour: SCENERY_COATS.hazard }, rungs, [1.2, 1.7]);
}

/**
 * @param {Mesh} mesh
 * @param {Building} stand
 */
function buildStand(mesh, stand) {
  for (let row = 0; row < 7; row++) {
    const seats = row % 2 ? CONCRETE : { colour: SCENERY_COATS.seats };
    buildBlock(mesh, seats, stand(1.5 * row, 1.5 * (row + 1)), [-BANK_DROP, 1.2 + 0.8 * row]);
  }
  buildBlock(mesh, CONCRETE, stand(10.5, STAND_DEPTH), [-BANK_DROP, 9]);
  buildBlock(mesh, ROOF, stand(3, STAND_DEPTH), [9, 9.3]);
}

/**
 * @param {Mesh} mesh
 * @param {Building} garage
 * @param {Car} car Its colour is over the door.
 */
function buildGarage(mesh, garage, car) {
  buildBlock(mesh, { colour: "#39404a" }, garage(1.7, GARAGE_DEPTH), [-1, 2.8]);
  buildBlock(mesh, { colour: css(car.colour) }, garage(1.2, GARAGE_DEPTH), [2.8, 3.5]);
  buildBlock(mesh, ROOF, garage(1.2, GARAGE_DEPTH), [3.5, 4.2]);
}

/**
 * @param {Mesh} mesh
 * @param {Point} foot
 * @param {number} radius
 */
function buildTree(mesh, [x, y, z], radius) {
  /** @type {(sides: number, width: number, height: number) => Point[]} */
  const ring = (sides, width, height) => {
    const corners = circle(sides);
    return [...corners, corners[0]].map(([cos, sin]) => [
      x + width * radius * cos,
      y + width * radius * sin,
      z + height * radius,
    ]);
  };
  mesh.sheet({ colour: "#4b3a2a" }, [ring(3, 0.12, -0.3), ring(3, 0.1, 0.7)]);
  const colour = ["#24602f", "#2e7038", "#3d7a35"][Math.floor(100 * radius) % 3];
  mesh.sheet({ colour }, [ring(5, 0.3, 0.45), ring(5, 0.85, 0.95), ring(5, 0.02, 2.7)]);
}
