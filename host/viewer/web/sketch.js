// The drivers' debug drawing at the tick that is shown.

import { transformed } from "./camera.js";
import { Watch, font, rem } from "./dom.js";
import { Kind } from "./drawing.js";
import { css } from "./format.js";

/** @import { Surface } from "./dom.js" */
/** @import { Shape } from "./drawing.js" */
/** @import { Show } from "./show.js" */

/**
 * Shapes of one layer and colour.
 * @typedef {{layer: string, colour: number, path: Path2D, texts: Shape[]}} Stroke
 */

export class Sketch {
  /** @type {Set<string>} Every layer that has been seen in this run, of the cars whose drawing is shown. */
  layers = new Set();
  /** @type {Shape[]} This tick's plotted values. */
  plots = [];
  /** @type {Stroke[]} */
  #passing = [];
  /** @type {Map<string, Stroke>} */
  #lasting = new Map();
  /** The last tick whose lasting shapes are in `#lasting`. */
  #lastingUpTo = -1;
  #subject = new Watch();
  #moment = new Watch();

  /** @param {Show} show */
  update({ film, playback, car, director, drawingOf: wanted }) {
    const [tick, drawingOf] = [Math.floor(playback.tick), director ? "none" : wanted];
    const isNew = this.#subject.changed(film, drawingOf, car);
    if (isNew) this.layers = new Set();
    if (isNew || tick < this.#lastingUpTo) {
      this.#lasting.clear();
      this.#lastingUpTo = -1;
    }
    if (!this.#moment.changed(film, film.version, tick, drawingOf, car)) return;
    [this.#passing, this.plots] = [[], []];
    if (drawingOf === "none") return;
    const whose = drawingOf === "all" ? null : car;
    const colourOf = (/** @type {Shape} */ { pen }) => pen.colour || film.scene.cars[pen.car].colour;
    const lasting = film.lasting.peek(0);
    for (const drawn of lasting?.ticks() ?? []) {
      if (drawn > tick) break;
      if (drawn <= this.#lastingUpTo) continue;
      this.#gather(this.#lasting, lasting?.shapes(drawn, whose) ?? [], colourOf);
      this.#lastingUpTo = drawn;
    }
    const shapes = film.drawing.peek(film.chunkOf(tick))?.shapes(tick, whose) ?? [];
    if (playback.playing) film.drawing.peek(film.chunkOf(tick) + 1);
    this.#passing = [...this.#gather(new Map(), shapes, colourOf).values()];
    this.plots = shapes.filter((shape) => shape.kind === Kind.plot && shape.pen.car === car);
  }

  /**
   * @param {Map<string, Stroke>} strokes
   * @param {Shape[]} shapes
   * @param {(shape: Shape) => number} colourOf
   */
  #gather(strokes, shapes, colourOf) {
    for (const shape of shapes) {
      const [{ layer }, colour, [x, y, a, b]] = [shape.pen, colourOf(shape), shape.numbers];
      const key = `${colour} ${layer}`;
      const stroke = strokes.get(key) ?? { layer, colour, path: new Path2D(), texts: [] };
      strokes.set(key, stroke);
      this.layers.add(layer);
      if (shape.kind === Kind.line) {
        stroke.path.moveTo(x, y);
        stroke.path.lineTo(a, b);
      } else if (shape.kind === Kind.circle) {
        stroke.path.moveTo(x + a, y);
        stroke.path.arc(x, y, a, 0, 2 * Math.PI);
      } else if (shape.kind === Kind.text) {
        stroke.texts.push(shape);
      }
    }
    return strokes;
  }

  /**
   * @param {Surface} surface It is left in world coordinates.
   * @param {Show} show
   */
  draw(surface, { camera: { matrix, scale }, hiddenLayers }) {
    const { context } = surface;
    const strokes = [...this.#lasting.values(), ...this.#passing].filter(({ layer }) => !hiddenLayers.has(layer));
    surface.transform();
    Object.assign(context, { font: font(0.8), textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { strokeStyle: "#000000b0", lineWidth: 3 });
    for (const { colour, texts } of strokes) {
      context.fillStyle = css(colour);
      for (const { text, numbers } of texts) {
        const place = transformed(matrix, [numbers[0], numbers[1]]);
        context.strokeText(text, ...place);
        context.fillText(text, ...place);
      }
    }
    surface.transform(matrix);
    context.lineWidth = (0.11 * rem()) / scale;
    for (const { colour, path } of strokes) {
      context.strokeStyle = css(colour);
      context.stroke(path);
    }
  }
}
