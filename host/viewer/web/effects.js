// What is drawn over the cars, in pixels: their names, flashes of contact and gestures.

import { isCrowded } from "./cars.js";
import { font, rem } from "./dom.js";
import { css, inkOn } from "./format.js";
import { Flag } from "./frames.js";
import { clamp } from "./geometry.js";

/** @import { Show, Spot } from "./show.js" */
/** @import { Pair } from "./types.js" */
/** @typedef {{text: string, ground: string, ink: string}} Cell A part of a tag. */
/** @typedef {{cars: DOMRect[], tags: DOMRect[]}} Taken The parts of the screen that a tag should not cover. */

/** How long each lasts, s. */
const [FLASH_TIME, GESTURE_TIME] = [0.5, 2];
/** The most cars that the broadcast names at once. */
const MOST_BROADCAST_TAGS = 6;
/** A car of a smaller radius, in rem, is too far away in 3D to be named. */
const LEAST_RADIUS = 0.3;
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
 * @param {(Spot | null)[]} ghostSpots
 */
export function drawEffects(context, show, ghostSpots) {
  const { film, spots, playback } = show;
  /** @type {Map<number, number>} */
  const gestures = new Map();
  for (const { moment, age } of film.recent(playback.tick, GESTURE_TIME)) {
    if (moment.gesture) gestures.set(moment.car, moment.gesture);
    const [one, other] = [spots[moment.car], spots[moment.other ?? moment.car]];
    if (moment.kind === "contact" && age < FLASH_TIME && one && other) {
      const size = Math.min(one.radius, other.radius) * Math.min(2.6, 1.3 + (moment.speed_mps ?? 0) / 12);
      drawFlash(context, [(one.x + other.x) / 2, (one.y + other.y) / 2], size, age / FLASH_TIME, moment.tick);
    }
  }
  /** @type {Taken} */
  const taken = { cars: spots.flatMap((spot) => (spot ? [boxAround(spot)] : [])), tags: [] };
  Object.assign(context, { font: font(0.8, 700), textBaseline: "middle", textAlign: "center" });
  for (const { car, spot } of carsToTag(show)) {
    placeTag(context, spot, cellsOf(show, car, gestures.get(car)), taken, isFeatured(show, car));
  }
  const ghost = ghostSpots[show.car];
  if (ghost) placeTag(context, ghost, [{ text: "ghost", ground: "#dff3ffc0", ink: "#101216" }], taken, true);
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
 * @param {Show} show
 * @param {number} car
 */
function isFeatured({ car: chosen, director }, car) {
  return car === chosen || car === director?.shot?.other;
}

/**
 * The most important first.
 * @param {Show} show
 */
function carsToTag(show) {
  const { spots, frames, camera, director, film } = show;
  const seen = spots.flatMap((spot, car) => {
    const isSeen =
      spot && camera.window.left < spot.x && spot.x < camera.window.right && spot.y > 0 && spot.y < innerHeight;
    return isSeen && !(car === show.human && camera.mode === "behind" && camera.is3d) ? [{ car, spot }] : [];
  });
  // Of cars that cannot be told apart, only the first three are named.
  const isHeap = !camera.is3d && isCrowded(film.scene.cars, camera.scale);
  const tagged = seen.filter(({ car, spot }) => {
    if (isFeatured(show, car)) return true;
    if (!isHeap) return spot.radius > LEAST_RADIUS * rem();
    const isNear = (/** @type {Spot} */ other) =>
      other !== spot && Math.hypot(other.x - spot.x, other.y - spot.y) < 3 * spot.radius;
    return frames[car].position < 3 || !seen.some((other) => isNear(other.spot));
  });
  tagged.sort((a, b) => b.spot.radius - a.spot.radius || frames[a.car].position - frames[b.car].position);
  tagged.sort((a, b) => Number(isFeatured(show, b.car)) - Number(isFeatured(show, a.car)));
  return tagged.slice(0, director ? MOST_BROADCAST_TAGS : undefined);
}

/**
 * @param {Show} show
 * @param {number} car
 * @returns {Cell[]}
 */
function cellsOf({ film, frames, car: chosen }, car, gesture = 0) {
  const [{ name, colour }, [words, tint]] = [film.scene.cars[car], GESTURES[gesture]];
  const letters = [...name];
  const short = letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : name;
  const text = short + (frames[car].flags & Flag.retired ? " (out)" : "");
  return [
    { text: String(car + 1), ground: css(colour), ink: inkOn(colour) },
    car === chosen ? { text, ground: "#ffffff", ink: "#101216" } : { text, ground: "#0d1117d0", ink: "#eef2f7" },
    ...(words ? [{ text: words, ground: tint, ink: "#101216" }] : []),
  ];
}

/** @param {Spot} spot */
function boxAround({ x, y, radius }) {
  return new DOMRect(x - 0.8 * radius, y - 0.8 * radius, 1.6 * radius, 1.6 * radius);
}

/**
 * Draws a tag where there is room. In a crowd it shrinks to its first cell, or is left out unless it is needed.
 * @param {CanvasRenderingContext2D} context
 * @param {Spot} spot
 * @param {Cell[]} cells
 * @param {Taken} taken It is added to these.
 * @param {boolean} isNeeded
 */
function placeTag(context, { x, y, radius }, cells, taken, isNeeded) {
  const height = 1.3 * rem();
  const measured = cells.map((cell) => ({ ...cell, width: context.measureText(cell.text).width + 0.6 * height }));
  const options = (isNeeded ? [measured] : [measured, measured.slice(0, 1)]).flatMap((shown) => {
    const width = shown.reduce((sum, cell) => sum + cell.width, 0);
    const tops = [y - 0.9 * radius - height - 2, y + 0.9 * radius + 2];
    const lefts = [x - width / 2, x - height / 2, x - width + height / 2].map((left) =>
      clamp(left, 0, innerWidth - width),
    );
    const beside = [x + 1.5 * radius, x - 1.5 * radius - width]
      .filter((left) => left >= 0 && left + width <= innerWidth)
      .map((left) => [left, y - height / 2]);
    const corners = [...tops.flatMap((top) => lefts.map((left) => [left, top])), ...beside];
    return corners.map(([left, top]) => ({ shown, box: new DOMRect(left, top, width, height) }));
  });
  const free = options.filter(({ box }) => !taken.tags.some((tag) => overlap(box, tag)));
  const best = free.find(({ box }) => !taken.cars.some((car) => overlap(box, car)));
  const fit = best ?? (isNeeded && (free[0] ?? options[0]));
  if (!fit) return;
  taken.tags.push(fit.box);
  drawTag(context, fit.box, fit.shown);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DOMRect} box
 * @param {(Cell & {width: number})[]} cells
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
