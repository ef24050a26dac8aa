// The whole track in a corner, while the camera is close.

import { transformed } from "./camera.js";
import { Surface, rem } from "./dom.js";
import { css } from "./format.js";

/** @import { Show } from "./show.js" */

export class Minimap {
  #surface = new Surface("minimap");

  /** @param {Show} show */
  draw({ camera, circuit, film, frames, car: chosen }) {
    const surface = this.#surface;
    surface.canvas.hidden = camera.mode === "overview";
    if (surface.canvas.hidden) return;
    const [context, { left, bottom, right, top }, unit] = [surface.begin(), circuit.box, rem()];
    const scale = Math.min((surface.width - unit) / (right - left), (surface.height - unit) / (top - bottom));
    const matrix = new DOMMatrix([scale, 0, 0, -scale, surface.width / 2, surface.height / 2]);
    surface.transform(matrix.translateSelf(-(left + right) / 2, -(bottom + top) / 2));
    Object.assign(context, { strokeStyle: "#66707e", lineWidth: (0.28 * unit) / scale, lineJoin: "round" });
    context.stroke(circuit.outline);
    surface.transform();
    for (const car of [...frames.keys(), chosen]) {
      const [x, y] = transformed(matrix, [frames[car].x, frames[car].y]);
      context.beginPath();
      context.arc(x, y, (car === chosen ? 0.36 : 0.25) * unit, 0, 2 * Math.PI);
      Object.assign(context, { strokeStyle: car === chosen ? "#ffffff" : "#0d1117", lineWidth: 0.1 * unit });
      context.fillStyle = css(film.scene.cars[car].colour);
      context.fill();
      context.stroke();
    }
  }
}
