// Where the 3D picture is taken from: behind the chosen car, or from posts beside the track.

import { courseOf, turn } from "./frames.js";
import { clamp, outside, sectionOf, wrap } from "./geometry.js";
import { between, raised } from "./mesh.js";

/** @import { Show } from "./show.js" */
/** @import { Terrain } from "./terrain.js" */
/** @import { Point, Track } from "./types.js" */

/** The nearest and the furthest that it sees, m. */
export const [NEAR, FAR] = [1, 6000];
export const DEGREES = 180 / Math.PI;
/** How quickly it swings in behind a car, 1/s. */
const SWING = 5;
/** The distance between posts, how far they stand from the road, and their height, m. */
const [POST_SPACING, POST_DISTANCE, POST_HEIGHT] = [150, 7, 7];

export class Lens {
  /** @type {Point} */
  eye = [0, 0, 0];
  /** From the world, with the eye as its origin, to WebGL's clip space. */
  view = new DOMMatrix();
  /** The size in pixels of a metre at a distance of one. */
  #focalLength = 1;
  /** The direction in which it looks along a car, and when that was last moved. */
  #chase = { car: -1, time: 0, heading: 0 };
  #terrain;
  #posts;

  /**
   * @param {Track} track
   * @param {Terrain} terrain
   */
  constructor(track, terrain) {
    this.#terrain = terrain;
    this.#posts = placePosts(track);
  }

  /**
   * @param {Show} show
   * @param {Point} subject Where the chosen car is.
   */
  aim(show, subject) {
    const { camera } = show;
    const { eye, target, field } =
      camera.mode === "trackside" ? this.#fromPost(show, subject) : this.#fromBehind(show, subject);
    const [east, north, up] = between(eye, target);
    const { x, y, width, height } = camera.window;
    [this.eye, this.#focalLength] = [eye, Math.min(width, 1.1 * height) / field];
    // The target is in the middle of the window, which the panels push off the middle of the screen.
    const [right, down] = [(2 * x + width) / innerWidth - 1, (2 * y + height) / innerHeight - 1];
    const [across, upwards] = [innerWidth, innerHeight].map((size) => (2 * this.#focalLength) / size);
    const [slope, offset] = [(FAR + NEAR) / (NEAR - FAR), (2 * FAR * NEAR) / (NEAR - FAR)];
    this.view = new DOMMatrix([across, 0, 0, 0, 0, upwards, 0, 0, -right, down, slope, -1, 0, 0, offset, 0])
      .rotateAxisAngleSelf(1, 0, 0, -90 - DEGREES * Math.atan2(up, Math.hypot(east, north)))
      .rotateAxisAngleSelf(0, 0, 1, 90 - DEGREES * Math.atan2(north, east));
  }

  /**
   * The pixel of a point, and the pixels to a metre there; null if it is behind the eye.
   * @param {Point} point
   */
  project(point) {
    const { x, y, w } = this.view.transformPoint(new DOMPoint(...between(this.eye, point)));
    if (w < NEAR) return null;
    return { x: ((1 + x / w) * innerWidth) / 2, y: ((1 - y / w) * innerHeight) / 2, scale: this.#focalLength / w };
  }

  /**
   * `field` is the width of the picture at a distance of 1.
   * @param {Show} show
   * @param {Point} subject
   */
  #fromBehind({ film, frames, car, playback, camera }, subject) {
    const [frame, time, { length }] = [frames[car], film.timeAt(playback.tick), film.scene.cars[car]];
    const elapsed = time - this.#chase.time;
    const lag = car === this.#chase.car && elapsed >= 0 ? turn(courseOf(frame), this.#chase.heading) : 0;
    const heading = courseOf(frame) + lag * Math.exp(-SWING * Math.abs(elapsed));
    this.#chase = { car, time, heading };
    const distance = (2.1 * length) / camera.closeness;
    /** @type {(ahead: number, height: number) => Point} */
    const above = (ahead, height) => {
      const [x, y] = [subject[0] + ahead * Math.cos(heading), subject[1] + ahead * Math.sin(heading)];
      return [x, y, this.#terrain.groundAt(film.scene.track.segments[frame.segment], [x, y]) + height];
    };
    return { eye: above(-distance, 0.36 * distance), target: above(length, 0.16 * length), field: 0.95 };
  }

  /**
   * @param {Show} show
   * @param {Point} subject
   */
  #fromPost({ film, frames, car, camera }, subject) {
    const [{ track, cars }, frame] = [film.scene, frames[car]];
    // A post takes a car over while that is still far off, and lets it go soon after it has passed.
    const remoteness = (/** @type {{route: number, distance: number}} */ { route, distance }) => {
      const ahead = wrap(distance - frame.progress - 0.2 * POST_SPACING, track.length);
      return Math.min(ahead, track.length - ahead) + (route === track.segments[frame.segment].route ? 0 : track.length);
    };
    const { eye } = this.#posts.reduce((best, post) => (remoteness(post) < remoteness(best) ? post : best));
    const field = (5 * cars[car].length) / camera.closeness / Math.hypot(...between(eye, subject));
    return { eye, target: raised(subject, 1), field: clamp(field, 0.02, 1.1) };
  }
}

/**
 * On the outside of turns, and away from the pits.
 * @param {Track} track
 */
function placePosts(track) {
  const spacing = Math.max(POST_SPACING, track.length / 400);
  /** @type {{route: number, distance: number, eye: Point}[]} */
  const posts = [];
  let next = 0;
  track.segments.forEach((segment, index) => {
    // The line is midway between two posts, so that its gantry does not stand before either.
    if (index === 0) next = wrap(spacing / 2 - segment.distance, track.length) % spacing;
    else if (segment.route !== track.segments[index - 1].route) next = Math.min(segment.length, spacing / 3);
    for (; next <= segment.length; next += spacing) {
      const distance = segment.distance + next;
      const { pits, length } = track;
      const isAtPits = pits && wrap(distance - pits.entry, length) < wrap(pits.exit - pits.entry, length);
      const side = isAtPits ? -pits.side : segment.curvature > 0 ? -1 : 1;
      posts.push({
        route: segment.route,
        distance,
        eye: raised(outside(sectionOf(segment, next), side, POST_DISTANCE), POST_HEIGHT),
      });
    }
    next -= segment.length;
  });
  return posts;
}
