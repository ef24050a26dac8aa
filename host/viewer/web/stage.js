// The picture of the race: the ground, which is redrawn only when the camera moves, and the action on it.

import { drawCar } from "./cars.js";
import { COATS } from "./circuit.js";
import { Surface, Watch, rem } from "./dom.js";
import { drawEffects } from "./effects.js";
import { beside, trace } from "./geometry.js";
import { Marks } from "./marks.js";

/** @import { Circuit } from "./circuit.js" */
/** @import { Show } from "./show.js" */

const GRASS = ["#275b34", "#255731"];
/** The width of a stripe of mown grass, m. */
const MOWING = 16;
/** A road that would be narrower than this, in rem, is drawn as on a map. */
const LEAST_WIDTH = 0.55;

export class Stage {
  #ground = new Surface("ground");
  #action = new Surface("action");
  #view = new Watch();
  #marks = new Marks();

  /** @param {Show} show */
  draw(show) {
    const { camera, circuit, film, ghost, frames, playback } = show;
    if (this.#view.changed(circuit, String(camera.matrix), this.#ground.width, this.#ground.height)) {
      this.#drawGround(show);
    }
    const context = this.#action.begin();
    this.#action.transform(camera.matrix);
    this.#marks.draw(context, film, playback.tick);
    show.sketch.draw(this.#action, show);
    ghost?.framesAt(Math.min(playback.tick, ghost.last))?.forEach((frame, car) => {
      drawCar(context, ghost.scene.cars[car], frame, camera.scale, true);
    });
    const lastOnTop = [...frames.keys()].filter((car) => car !== show.car).concat(show.car);
    for (const car of lastOnTop) drawCar(context, film.scene.cars[car], frames[car], camera.scale, false);
    this.#action.transform();
    drawEffects(context, show);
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
  Object.assign(context, { lineJoin: "round", lineCap: "round", strokeStyle: COATS.edge, lineWidth: 1.3 * width });
  context.stroke(outline);
  Object.assign(context, { strokeStyle: COATS.road, lineWidth: width });
  context.stroke(outline);
  Object.assign(context, { strokeStyle: COATS.paint, lineWidth: 0.4 * width });
  context.stroke(trace(new Path2D(), [beside(line, width), beside(line, -width)]));
}
