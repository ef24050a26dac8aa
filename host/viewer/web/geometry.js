// Places on the track.

import { countWhile } from "./film.js";
import { turn } from "./frames.js";

/** @import { Pair, Place, Point, Segment, Track } from "./types.js" */

/**
 * A cut across the road: the centre line's pose and height, and the distances to both edges. `climb`
 * and `tilt` are the height gained in a metre ahead and to the left. The ground is tilted between
 * the two distances to the left in `banked`, and level beyond them.
 * @typedef {Record<"x" | "y" | "z" | "heading" | "left" | "right" | "climb" | "tilt", number> & {banked: Pair}} Section
 * @typedef {{left: number, bottom: number, right: number, top: number}} Box
 */

/** The most that a turn bends between two sections, rad. */
const BEND = 0.03;
/** The most that the banking changes between two sections, rad. */
const TWIST = 0.005;
/** How far beyond the verge the banking goes on, m. */
export const SHOULDER = 2;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/**
 * The value of a pair such as a side's width, `along` metres into a segment.
 * @param {Segment} segment
 * @param {Pair} pair
 * @param {number} along
 */
export function valueAt(segment, [start, end], along) {
  return start + (end - start) * clamp(along / segment.length, 0, 1);
}

/**
 * @param {Segment} segment
 * @param {number} along
 * @returns {Section}
 */
export function sectionOf(segment, along) {
  const bend = along * segment.curvature;
  const chord = bend === 0 ? along : (2 * Math.sin(bend / 2)) / segment.curvature;
  const [x, y] = shifted({ ...segment, heading: segment.heading + bend / 2 }, 0, chord);
  const [left, right] = [segment.left, segment.right].map((side) => valueAt(segment, side.width, along));
  const [leftVerge, rightVerge] = [segment.left, segment.right].map((side) => valueAt(segment, side.verge, along));
  const climb = (segment.height[1] - segment.height[0]) / segment.length;
  const [z, tilt] = [segment.height[0] + climb * along, Math.tan(valueAt(segment, segment.banking, along))];
  /** @type {Pair} */
  const banked = [-right - rightVerge - SHOULDER, left + leftVerge + SHOULDER];
  return { x, y, z, heading: segment.heading + bend, left, right, climb, tilt, banked };
}

/**
 * How far a place is along a segment's centre line, and to the left of it.
 * @param {Segment} segment
 * @param {Place} place
 * @returns {Pair}
 */
export function project({ x, y, heading, length, curvature }, place) {
  const [ahead, left] = relative({ x, y, heading }, place);
  if (curvature === 0) return [ahead, left];
  const [sin, cos] = [ahead * curvature, 1 - left * curvature];
  const along = length / 2 + turn((length / 2) * curvature, Math.atan2(sin, cos)) / curvature;
  return [along, (left * (1 + cos) - ahead * sin) / (1 + Math.hypot(sin, cos))];
}

/**
 * How far a place is ahead of a pose, and to its left.
 * @param {{x: number, y: number, heading: number}} pose
 * @param {Place} place
 * @returns {Pair}
 */
export function relative({ x, y, heading }, place) {
  const [sin, cos, east, north] = [Math.sin(heading), Math.cos(heading), place[0] - x, place[1] - y];
  return [east * cos + north * sin, north * cos - east * sin];
}

/**
 * The section at a lap distance on the main route.
 * @param {Track} track
 * @param {number} distance
 */
export function sectionAt({ segments, length }, distance) {
  const within = segments[0].distance + wrap(distance - segments[0].distance, length);
  const passed = countWhile(segments, (segment) => segment.route === 0 && segment.distance <= within);
  const segment = segments[Math.max(0, passed - 1)];
  return sectionOf(segment, within - segment.distance);
}

/**
 * @param {number} distance
 * @param {number} length
 */
export function wrap(distance, length) {
  return ((distance % length) + length) % length;
}

/**
 * The point to the left of a pose and ahead of it.
 * @param {{x: number, y: number, heading: number}} pose
 * @param {number} left
 * @returns {Pair}
 */
export function shifted({ x, y, heading }, left, ahead = 0) {
  const [sin, cos] = [Math.sin(heading), Math.cos(heading)];
  return [x + ahead * cos - left * sin, y + ahead * sin + left * cos];
}

/**
 * The point on the ground to the left of a section's middle and ahead of it.
 * @param {Section} section
 * @param {number} left
 * @returns {Point}
 */
export function beside(section, left, ahead = 0) {
  const height = section.z + section.climb * ahead + section.tilt * clamp(left, ...section.banked);
  return [...shifted(section, left, ahead), height];
}

/**
 * The point `beyond` metres outside an edge of the road.
 * @param {Section} section
 * @param {number} side 1 for the left edge, -1 for the right.
 * @param {number} beyond
 */
export function outside(section, side, beyond, ahead = 0) {
  return beside(section, side * ((side > 0 ? section.left : section.right) + beyond), ahead);
}

/**
 * Even steps from one number to another, both included.
 * @param {number} from
 * @param {number} to
 * @param {number} count
 */
export function steps(from, to, count) {
  const whole = Math.max(1, Math.ceil(count));
  return Array.from({ length: whole + 1 }, (_, index) => from + ((to - from) * index) / whole);
}

/**
 * Enough places along a segment to draw it smooth. They overlap its ends, so that no seam shows.
 * @param {Segment} segment
 */
export function stations(segment) {
  const [bend, twist] = [segment.length * segment.curvature, segment.banking[1] - segment.banking[0]].map(Math.abs);
  return steps(-0.2, segment.length + 0.2, Math.max(bend / BEND, twist / TWIST));
}

/**
 * @param {Iterable<Place>} points
 * @param {Box} box It grows to hold them.
 */
export function enclose(points, box = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity }) {
  for (const [x, y] of points) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.bottom, box.top] = [Math.min(box.bottom, y), Math.max(box.top, y)];
  }
  return box;
}

/**
 * @param {Path2D} path
 * @param {Place[]} points
 */
export function trace(path, points) {
  points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}
