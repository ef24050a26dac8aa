// The panel for a driver's author: the layers of drawing, the plotted values and the log.

import { Watch, byId, find, make, setText } from "./dom.js";
import { livery } from "./format.js";
import { figure } from "./plot.js";

/** @import { Show } from "./show.js" */

/** The most lines of the log, and the most layers, that are listed. */
const [LOG_LINES, MOST_LAYERS] = [100, 60];

export class Debugger {
  #layers = new Watch();
  #log = new Watch();

  /** @param {Show} show */
  constructor(show) {
    const menu = find("drawing-of", HTMLSelectElement);
    menu.addEventListener("change", () => (show.drawingOf = menu.value));
  }

  /** @param {Show} show */
  draw(show) {
    if (byId("debugger").hidden) return;
    const { layers, plots } = show.sketch;
    if (this.#layers.changed(layers, layers.size)) {
      const names = [...layers].slice(0, MOST_LAYERS).sort();
      byId("layers").replaceChildren(...names.map((layer) => switchFor(layer, show.hiddenLayers)));
    }
    const shown = plots.filter(({ pen }) => !show.hiddenLayers.has(pen.layer));
    setText(byId("values"), shown.map(({ text, numbers }) => `${text} = ${figure(numbers[0])}`).join("\n"));
    this.#drawLog(show);
  }

  /** @param {Show} show */
  #drawLog({ film, playback, car, drawingOf }) {
    const count = film.momentsBy(playback.tick);
    if (!this.#log.changed(film, count, car, drawingOf)) return;
    const logged = film.moments.slice(0, count).filter((moment) => moment.kind === "log");
    const lines = logged.filter((line) => drawingOf === "all" || line.car === car).slice(-LOG_LINES);
    // The list is laid out from the bottom up, which keeps it scrolled to its latest line.
    byId("log").replaceChildren(
      ...lines.reverse().map((line) => {
        const number = livery(make("span", "number", String(line.car + 1)), film.scene.cars[line.car]);
        const row = make(
          "button",
          "line",
          make("span", "when", String(line.tick)),
          number,
          make("span", "", line.text ?? ""),
        );
        row.addEventListener("click", () => playback.step(line.tick - Math.floor(playback.tick)));
        return row;
      }),
    );
  }
}

/**
 * @param {string} layer
 * @param {Set<string>} hidden
 */
function switchFor(layer, hidden) {
  const box = Object.assign(make("input", ""), { type: "checkbox", checked: !hidden.has(layer) });
  box.addEventListener("change", () => (box.checked ? hidden.delete(layer) : hidden.add(layer)));
  return make("label", "chip", box, layer || "(unnamed)");
}
