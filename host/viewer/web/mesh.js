// Coloured triangles, gathered for WebGL.

/** @import { Point } from "./types.js" */

/**
 * How a face looks. The shaders of `renderer.js` read it.
 * @typedef {object} Material
 * @property {string} [colour] As `#rrggbb`.
 * @property {number} [finish] One of `Finish`.
 * @property {number} [layer] Of faces in one plane, that of the lowest layer is in front. 0 is for solid things.
 */

/** `livery` and `trim` take the car's colours, `lamp` glows as it brakes, and `ground` has a grain. */
export const Finish = Object.freeze({ plain: 0, ground: 1, livery: 2, trim: 3, lamp: 4, sky: 5, shadow: 6 });

/** The numbers of each of a vertex's attributes, in their order. */
export const ATTRIBUTES = { place: 3, normal: 3, colour: 3, finishAndLayer: 2 };

export class Mesh {
  /** @type {number[]} */
  numbers = [];

  /**
   * @param {Material} material
   * @param {Point} place
   * @param {Point} normal Of any length.
   */
  vertex({ colour = "#ffffff", finish = Finish.plain, layer = 0 }, place, normal) {
    this.numbers.push(...place, ...normal, ...channels(parseInt(colour.slice(1), 16)), finish, layer);
  }

  /**
   * A flat, convex face. Either side may be seen.
   * @param {Material} material
   * @param {Point[]} corners
   */
  face(material, corners) {
    const normal = cross(between(corners[0], corners[2]), between(corners[1], corners[corners.length - 1]));
    for (let at = 2; at < corners.length; at++) {
      for (const corner of [0, at - 1, at]) this.vertex(material, corners[corner], normal);
    }
  }

  /**
   * Joins rows of equally many points with faces.
   * @param {Material} material
   * @param {Point[][]} rows
   */
  sheet(material, rows) {
    rows.slice(1).forEach((next, index) => {
      const row = rows[index];
      for (let at = 1; at < row.length; at++) this.face(material, [row[at - 1], row[at], next[at], next[at - 1]]);
    });
  }

  /**
   * A closed body through some convex outlines.
   * @param {Material} material
   * @param {Point[][]} outlines
   */
  solid(material, outlines) {
    const rings = outlines.map((outline) => [...outline, outline[0]]);
    this.sheet(material, rings);
    for (const end of [outlines[0], outlines[outlines.length - 1]]) this.face(material, end);
  }
}

/**
 * Red, green and blue, from 0 to 1.
 * @param {number} colour 0xRRGGBB.
 */
export function channels(colour) {
  return [(colour >> 16) / 255, ((colour >> 8) & 255) / 255, (colour & 255) / 255];
}

/**
 * @param {Point} point
 * @param {number} height
 * @returns {Point}
 */
export function raised([x, y, z], height) {
  return [x, y, z + height];
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point}
 */
export function between(from, to) {
  return [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {Point}
 */
function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/**
 * Points round a circle, as its cosines and sines.
 * @param {number} count
 */
export function circle(count) {
  return Array.from({ length: count }, (_, at) => [Math.cos, Math.sin].map((part) => part((2 * Math.PI * at) / count)));
}
