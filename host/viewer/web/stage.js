// The picture of the race: the plan or the 3D view, and over either the cars' names and gestures.

import { Surface, find } from "./dom.js";
import { drawEffects } from "./effects.js";
import { Plan } from "./plan.js";
import { World } from "./world.js";

/** @import { Show } from "./show.js" */

export class Stage {
  /** @type {World | null} Made when it is first wanted. */
  world = null;
  #canvas = find("world", HTMLCanvasElement);
  #action = new Surface("action");
  #plan = new Plan();

  /** @param {Show} show */
  constructor(show) {
    const setWithout3d = (/** @type {string} */ cause) => {
      [this.world, show.camera.without3d, show.version] = [null, cause, show.version + 1];
    };
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      // This asks the browser to restore it.
      event.preventDefault();
      setWithout3d("the browser has taken WebGL away");
    });
    this.#canvas.addEventListener("webglcontextrestored", () => setWithout3d(""));
  }

  /** @param {Show} show */
  draw(show) {
    const world = this.#worldFor(show);
    document.body.classList.toggle("in-3d", world !== null);
    const context = this.#action.begin();
    const { spots, ghostSpots } = world ? world.draw(show) : this.#plan.draw(this.#action, show);
    show.spots = spots;
    this.#action.transform();
    drawEffects(context, show, ghostSpots);
  }

  /** @param {Show} show */
  #worldFor({ camera }) {
    try {
      return camera.is3d ? (this.world ??= new World(this.#canvas)) : null;
    } catch (error) {
      camera.without3d = error instanceof Error ? error.message : String(error);
      return null;
    }
  }
}
