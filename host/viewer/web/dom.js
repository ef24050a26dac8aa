// Making and changing elements. Text is only ever set as text, so no name can become markup.

import { livery } from "./format.js";

/** @import { Car } from "./types.js" */

/**
 * The element of the page with an id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return find(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves the element alone if it has that text, which spares the browser a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A car's number and its driver's name, in its colours.
 * @param {Car[]} cars
 * @param {number} car
 */
export function entrant(cars, car) {
  const parts = [make("span", "number", String(car + 1)), make("span", "name", cars[car].name)];
  return livery(Object.assign(make("span", "entrant", ...parts), { title: cars[car].name }), cars[car]);
}

/** Tells when something that was drawn from some values must be drawn again. */
export class Watch {
  /** @type {unknown[] | null} */
  #values = null;

  /** @param {unknown[]} values */
  changed(...values) {
    const same = this.#values?.length === values.length && this.#values.every((value, at) => value === values[at]);
    this.#values = values;
    return !same;
  }
}

/** A canvas that is as sharp as the screen, and is drawn on in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;

  /** @param {string} id */
  constructor(id) {
    this.canvas = find(id, HTMLCanvasElement);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      dispatchEvent(new Event("resize"));
    }).observe(this.canvas);
  }

  /** Wipes it for a new picture. */
  begin() {
    const { canvas, context } = this;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    this.transform();
    return context;
  }

  /** @param {DOMMatrix} [matrix] From what is drawn next to CSS pixels. */
  transform(matrix) {
    this.context.setTransform(new DOMMatrix().scaleSelf(devicePixelRatio).multiplySelf(matrix));
  }
}

let textSize = 0;
addEventListener("resize", () => (textSize = 0));

/** The size of the page's text, pixels. It grows with the screen. */
export function rem() {
  return (textSize ||= parseFloat(getComputedStyle(document.documentElement).fontSize));
}

/** No text is smaller than this, pixels. */
const LEAST_TEXT = 11;

/**
 * @param {number} size In rem.
 * @param {number} weight
 */
export function font(size, weight = 600) {
  return `${weight} ${Math.max(LEAST_TEXT, size * rem())}px Inter, "Segoe UI", Roboto, Lato, "Liberation Sans", system-ui, sans-serif`;
}
