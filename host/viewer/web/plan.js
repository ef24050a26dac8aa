// The race from above: the ground, which is redrawn only when the camera moves, and the action on it.

import { transformed } from "./camera.js";
import { DOT_RADIUS, drawCar, drawDot, isCrowded, shownLength } from "./cars.js";
import { Surface, Watch, rem } from "./dom.js";
import { beside, trace } from "./geometry.js";
import { Marks } from "./marks.js";
import { ROAD_COATS } from "./roadway.js";

/** @import { Circuit } from "./circuit.js" */
/** @import { Show } from "./show.js" */
/** @import { Frame } from "./types.js" */

const GRASS = ["#275b34", "#255731"];
/** The width of a stripe of mown grass, m. */
const MOWING = 16;
/** A road that would be narrower than this, in rem, is drawn as on a map. */
const LEAST_WIDTH = 0.55;

export class Plan {
  #ground = new Surface("ground");
  #view = new Watch();
  #marks = new Marks();

  /**
   * Tells where on the screen it drew the cars and the ghosts.
   * @param {Surface} action It has been wiped.
   * @param {Show} show
   */
  draw(action, show) {
    const { camera, circuit, film, ghost, frames, ghostFrames, playback } = show;
    const [{ context }, { matrix, scale }] = [action, camera];
    if (this.#view.changed(circuit, String(matrix), this.#ground.width, this.#ground.height, rem())) {
      this.#drawGround(show);
    }
    action.transform(matrix);
    this.#marks.draw(context, film, playback.tick);
    show.sketch.draw(action, show);
    const ghostCars = ghost?.scene.cars ?? [];
    const areDots = isCrowded(film.scene.cars, scale);
    const draw = areDots ? drawDot : drawCar;
    ghostFrames.forEach((frame, car) => draw(context, ghostCars[car], frame, scale, true));
    const lastOnTop = [...show.order.filter((car) => car !== show.car).reverse(), show.car];
    for (const car of lastOnTop) draw(context, film.scene.cars[car], frames[car], scale, false);
    const radius = areDots ? 1.4 * DOT_RADIUS * rem() : shownLength(film.scene.cars[0], scale) / 2;
    const spotOf = (/** @type {Frame} */ frame) => {
      const [x, y] = transformed(matrix, [frame.x, frame.y]);
      return { x, y, radius };
    };
    return { spots: frames.map(spotOf), ghostSpots: ghostFrames.map(spotOf) };
  }

  /** @param {Show} show */
  #drawGround({ camera: { matrix, sight, scale }, circuit }) {
    const context = this.#ground.begin();
    context.fillStyle = GRASS[0];
    context.fillRect(0, 0, this.#ground.width, this.#ground.height);
    this.#ground.transform(matrix);
    context.fillStyle = GRASS[1];
    const first = 2 * MOWING * Math.floor(sight.left / (2 * MOWING));
    for (let x = first; x < sight.right && MOWING * scale > 12; x += 2 * MOWING) {
      context.fillRect(x, sight.bottom, MOWING, sight.top - sight.bottom);
    }
    circuit.picture.draw(context, sight);
    if (circuit.width * scale < LEAST_WIDTH * rem()) drawAsMap(context, circuit, (LEAST_WIDTH * rem()) / scale);
    Object.assign(context, { strokeStyle: "#c3ccd8", lineWidth: Math.max(0.5, 1 / scale), lineCap: "square" });
    context.stroke(circuit.barriers);
  }
}

/**
 * Draws the road and its line wider than they are.
 * @param {CanvasRenderingContext2D} context In world coordinates.
 * @param {Circuit} circuit
 * @param {number} width In metres.
 */
function drawAsMap(context, { outline, line }, width) {
  Object.assign(context, { lineJoin: "round", lineCap: "round", strokeStyle: ROAD_COATS.edge, lineWidth: 1.3 * width });
  context.stroke(outline);
  Object.assign(context, { strokeStyle: ROAD_COATS.road, lineWidth: width });
  context.stroke(outline);
  Object.assign(context, { strokeStyle: ROAD_COATS.paint, lineWidth: 0.4 * width });
  context.stroke(trace(new Path2D(), [beside(line, width), beside(line, -width)]));
}
