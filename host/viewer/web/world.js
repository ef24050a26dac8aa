// The race in 3D.

import { SALOON, SINGLE_SEATER, buildBody, buildShadow, buildWheel } from "./bodywork.js";
import { isSaloon } from "./cars.js";
import { inkOn } from "./format.js";
import { shifted } from "./geometry.js";
import { buildLandscape, buildSky } from "./landscape.js";
import { DEGREES, FAR, Lens } from "./lens.js";
import { raised } from "./mesh.js";
import { Renderer } from "./renderer.js";
import { Terrain } from "./terrain.js";

/** @import { Circuit } from "./circuit.js" */
/** @import { Model } from "./renderer.js" */
/** @import { Show, Spot } from "./show.js" */
/** @import { Car, Frame, Point, Scene } from "./types.js" */

/** A body rolls and pitches this many times as far as it really does, or it would hardly show. */
const EXAGGERATION = 2;
/** Where the haze hides everything, m. */
const VISIBILITY = 4000;
/** The most pixels that it draws, however sharp the screen is. */
const MOST_PIXELS = 4e6;
const GHOST = { livery: 0xdff3ff, trim: 0xdff3ff, braking: false, opacity: 0.4 };

export class World {
  /** @type {{circuit: Circuit, terrain: Terrain, lens: Lens, landscape: Model} | null} */
  site = null;
  #canvas;
  #renderer;
  #models;

  /**
   * Throws if the browser cannot draw it.
   * @param {HTMLCanvasElement} canvas
   */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl || gl.isContextLost()) throw new Error("this browser offers no WebGL 2");
    const renderer = new Renderer(gl);
    this.#canvas = canvas;
    this.#renderer = renderer;
    const meshes = [buildSky(), buildWheel(), buildShadow(), buildBody(SALOON), buildBody(SINGLE_SEATER)];
    const [sky, wheel, shadow, saloon, singleSeater] = meshes.map((mesh) => renderer.load(mesh));
    this.#models = { sky, wheel, shadow, saloon, singleSeater };
  }

  /**
   * Tells where on the screen it drew the cars and the ghosts.
   * @param {Show} show
   */
  draw(show) {
    const { film, frames, ghost, ghostFrames } = show;
    const [{ terrain, lens, landscape }, renderer] = [this.#siteOf(show), this.#renderer];
    const stand = (/** @type {Frame} */ frame) => standing(film.scene, terrain, frame);
    const [placings, ghostPlacings] = [frames.map(stand), ghostFrames.map(stand)];
    this.#fitCanvas();
    lens.aim(show, originOf(placings[show.car]));
    renderer.begin(lens.eye, lens.view, VISIBILITY);
    renderer.draw(landscape, new DOMMatrix());
    renderer.draw(this.#models.sky, new DOMMatrix().translateSelf(...lens.eye).scale3dSelf(0.8 * FAR));
    renderer.blend();
    const spots = placings.map((placing, index) => {
      const [car, frame] = [film.scene.cars[index], frames[index]];
      const trim = parseInt(inkOn(car.colour).slice(1), 16);
      renderer.setLook({ livery: car.colour, trim, braking: frame.pedal < -0.15, opacity: 1 });
      return this.#drawCar(lens, car, frame, placing);
    });
    renderer.setLook(GHOST);
    const ghostCars = ghost?.scene.cars ?? [];
    const ghostSpots = ghostPlacings.map((placing, car) =>
      this.#drawCar(lens, ghostCars[car], ghostFrames[car], placing),
    );
    return { spots, ghostSpots };
  }

  /** @param {Show} show */
  #siteOf({ circuit, film: { scene } }) {
    if (this.site?.circuit === circuit) return this.site;
    if (this.site) this.#renderer.unload(this.site.landscape);
    const terrain = new Terrain(scene.track, circuit.box);
    const landscape = this.#renderer.load(buildLandscape(scene, circuit.scenery, terrain));
    return (this.site = { circuit, terrain, lens: new Lens(scene.track, terrain), landscape });
  }

  #fitCanvas() {
    const sharpness = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (innerWidth * innerHeight)));
    const [width, height] = [innerWidth, innerHeight].map((size) => Math.round(size * sharpness));
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
  }

  /**
   * @param {Lens} lens
   * @param {Car} car
   * @param {Frame} frame
   * @param {DOMMatrix} placing
   * @returns {Spot | null}
   */
  #drawCar(lens, car, frame, placing) {
    const [{ length, width }, renderer, models] = [car, this.#renderer, this.#models];
    const seen = lens.project(raised(originOf(placing), 0.3 * width));
    const margin = length * (seen?.scale ?? 0);
    if (!seen || seen.x < -margin || seen.x > innerWidth + margin) return null;
    const [{ wheel }, body] = isSaloon(car) ? [SALOON, models.saloon] : [SINGLE_SEATER, models.singleSeater];
    const radius = wheel.radius * width;
    renderer.draw(models.shadow, placing.scale(length, width, width));
    renderer.draw(body, placing.multiply(leaning(frame, radius)).scaleSelf(length, width, width));
    for (const ahead of [1, -1]) {
      const steer = ahead > 0 ? frame.steer * (car.engine?.steerLock ?? 0) : 0;
      for (const side of [1, -1]) {
        const hub = placing.translate(ahead * wheel.x * length, side * wheel.y * width, radius);
        renderer.draw(models.wheel, hub.rotateSelf(DEGREES * steer).scaleSelf(radius, wheel.width * width, radius));
      }
    }
    return { x: seen.x, y: seen.y, radius: 0.5 * width * seen.scale };
  }
}

/**
 * From a car to the world: on the ground, and tilted as that is.
 * @param {Scene} scene
 * @param {Terrain} terrain
 * @param {Frame} frame
 */
function standing({ track }, terrain, { x, y, yaw, segment }) {
  /** @type {(left: number, ahead: number) => number} */
  const ground = (left, ahead) =>
    terrain.groundAt(track.segments[segment], shifted({ x, y, heading: yaw }, left, ahead));
  const height = ground(0, 0);
  return new DOMMatrix()
    .translateSelf(x, y, height)
    .rotateSelf(DEGREES * yaw)
    .rotateAxisAngleSelf(0, 1, 0, -DEGREES * Math.atan(ground(0, 1) - height))
    .rotateAxisAngleSelf(1, 0, 0, DEGREES * Math.atan(ground(1, 0) - height));
}

/**
 * How a body moves on its springs.
 * @param {Frame} frame
 * @param {number} pivot The height about which it turns, m.
 */
function leaning({ roll, pitch, shake }, pivot) {
  return new DOMMatrix()
    .translateSelf(0, 0, pivot + shake)
    .rotateAxisAngleSelf(0, 1, 0, EXAGGERATION * DEGREES * pitch)
    .rotateAxisAngleSelf(1, 0, 0, EXAGGERATION * DEGREES * roll)
    .translateSelf(0, 0, -pivot);
}

/**
 * @param {DOMMatrix} placing
 * @returns {Point}
 */
function originOf({ m41, m42, m43 }) {
  return [m41, m42, m43];
}
