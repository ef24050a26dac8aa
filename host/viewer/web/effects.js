// What is drawn over the cars, in pixels: their names, flashes of contact and gestures.

import { transformed } from "./camera.js";
import { shownLength } from "./cars.js";
import { font, rem } from "./dom.js";
import { css, inkOn } from "./format.js";
import { Flag } from "./frames.js";

/** @import { Show } from "./show.js" */
/** @import { Pair } from "./types.js" */

/** How long each lasts, s. */
const [FLASH_TIME, GESTURE_TIME] = [0.5, 2];
/** The words and the colour of each of the ABI's gestures. */
const GESTURES = [
  ["", ""],
  ["waves", "#8be9a8"],
  ["shakes a fist", "#ff8a7a"],
  ["taunts", "#ffb45e"],
  ["“Sorry!”", "#9fd2ff"],
  ["cheers", "#ffe066"],
  ["“No way!”", "#d6b3ff"],
];

/**
 * @param {CanvasRenderingContext2D} context In pixels.
 * @param {Show} show
 */
export function drawEffects(context, show) {
  const { film, frames, camera, playback } = show;
  const { matrix } = camera;
  const places = frames.map(({ x, y }) => transformed(matrix, [x, y]));
  const radius = shownLength(film.scene.cars[0], camera.scale) / 2;
  /** @type {Map<number, number>} */
  const gestures = new Map();
  for (const { moment, age } of film.recent(playback.tick, GESTURE_TIME)) {
    if (moment.gesture) gestures.set(moment.car, moment.gesture);
    if (moment.kind === "contact" && age < FLASH_TIME) {
      const [one, other] = [places[moment.car], places[moment.other ?? moment.car]];
      const size = radius * Math.min(2.6, 1.3 + (moment.speed ?? 0) / 12);
      drawFlash(context, [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2], size, age / FLASH_TIME, moment.tick);
    }
  }
  drawTags(context, show, places, radius, gestures);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pair} centre
 * @param {number} size
 * @param {number} age From 0 to 1.
 * @param {number} seed Turns the sparks.
 */
function drawFlash(context, [x, y], size, age, seed) {
  const glow = context.createRadialGradient(x, y, 0, x, y, size * (0.6 + 0.6 * age));
  glow.addColorStop(0, "#ffffff");
  glow.addColorStop(0.3, "#ffd24acc");
  glow.addColorStop(1, "#ff6a0000");
  Object.assign(context, { globalAlpha: 1 - age, fillStyle: glow, strokeStyle: "#ffe9a3", lineWidth: 2 });
  context.fillRect(x - 2 * size, y - 2 * size, 4 * size, 4 * size);
  context.beginPath();
  for (let spark = 0; spark < 11; spark++) {
    const [angle, reach] = [seed + 2.4 * spark, size * (0.5 + age) * (0.7 + (spark % 3) / 4)];
    context.moveTo(x + 0.7 * reach * Math.cos(angle), y + 0.7 * reach * Math.sin(angle));
    context.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  context.stroke();
  context.globalAlpha = 1;
}

/**
 * Tags each car, the most important first. In a crowd a tag shrinks to the number, or is left out.
 * @param {CanvasRenderingContext2D} context
 * @param {Show} show
 * @param {Pair[]} places
 * @param {number} radius Of a car, pixels.
 * @param {Map<number, number>} gestures By car.
 */
function drawTags(context, { film, frames, car: chosen }, places, radius, gestures) {
  const rank = (/** @type {number} */ car) => (car === chosen ? -2 : gestures.has(car) ? -1 : frames[car].position);
  const height = 1.25 * rem();
  const taken = places.map(([x, y]) => new DOMRect(x - 0.6 * radius, y - 0.6 * radius, 1.2 * radius, 1.2 * radius));
  Object.assign(context, { font: font(0.78, 700), textBaseline: "middle", textAlign: "center" });
  for (const car of [...places.keys()].sort((a, b) => rank(a) - rank(b))) {
    const [[x, y], { name, colour }] = [places[car], film.scene.cars[car]];
    if (x < -radius || y < -radius || x > innerWidth + radius || y > innerHeight + radius) continue;
    const [words, tint] = GESTURES[gestures.get(car) ?? 0];
    const label = name.slice(0, 20) + (frames[car].flags & Flag.retired ? " (out)" : "");
    const cells = [
      { text: String(car + 1), ground: css(colour), ink: inkOn(colour) },
      car === chosen
        ? { text: label, ground: "#ffffff", ink: "#101216" }
        : { text: label, ground: "#0d1117d0", ink: "#eef2f7" },
      ...(words ? [{ text: words, ground: tint, ink: "#101216" }] : []),
    ].map((cell) => ({ ...cell, width: context.measureText(cell.text).width + 0.6 * height }));
    const options = [cells, cells.slice(0, 1)].flatMap((shown) => {
      const width = shown.reduce((sum, cell) => sum + cell.width, 0);
      const tops = [y - 0.9 * radius - height - 2, y + 0.9 * radius + 2];
      const lefts = [x - width / 2, x - height / 2, x - width + height / 2];
      return lefts.flatMap((left) => tops.map((top) => ({ shown, box: new DOMRect(left, top, width, height) })));
    });
    const fit =
      options.find(({ box }) => taken.every((other) => !overlap(box, other))) ?? (rank(car) < 0 && options[0]);
    if (!fit) continue;
    taken.push(fit.box);
    drawTag(context, fit.box, fit.shown);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DOMRect} box
 * @param {{text: string, ground: string, ink: string, width: number}[]} cells
 */
function drawTag(context, { x, y, height }, cells) {
  cells.forEach(({ text, ground, ink, width }, index) => {
    const [left, right] = [index === 0, index === cells.length - 1].map((isEnd) => (isEnd ? height / 4 : 0));
    context.fillStyle = ground;
    context.beginPath();
    context.roundRect(x, y, width, height, [left, right, right, left]);
    context.fill();
    context.fillStyle = ink;
    context.fillText(text, x + width / 2, y + 0.54 * height);
    x += width;
  });
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
