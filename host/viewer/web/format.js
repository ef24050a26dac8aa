// Times, colours and names in words.

/** @import { Car } from "./types.js" */

/**
 * A time as `s.ddd`, `m:ss.ddd` or `h:mm:ss.ddd`.
 * @param {number} seconds
 * @returns {string}
 */
export function clock(seconds, decimals = 3) {
  const rounded = Number(seconds.toFixed(decimals));
  if (rounded < 0) return `−${clock(-rounded, decimals)}`;
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals);
  if (rounded < 60) return rest;
  const front = hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes;
  return `${front}:${rounded % 60 < 10 ? "0" : ""}${rest}`;
}

/** @param {number} laps */
export function lapsBehind(laps) {
  return `+${laps} ${laps === 1 ? "lap" : "laps"}`;
}

/** @param {number} colour 0xRRGGBB. */
export function css(colour) {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/**
 * Black or white, whichever can be read on a colour.
 * @param {number} colour
 */
export function inkOn(colour) {
  return 0.3 * (colour >> 16) + 0.59 * ((colour >> 8) & 255) + 0.11 * (colour & 255) > 140 ? "#101216" : "#ffffff";
}

/**
 * Gives an element a car's colours, as `--car` and `--ink`.
 * @param {HTMLElement} element
 * @param {Car} car
 */
export function livery(element, car) {
  element.style.setProperty("--car", css(car.colour));
  element.style.setProperty("--ink", inkOn(car.colour));
  return element;
}

/**
 * A car's number and driver.
 * @param {Car[]} cars
 * @param {number} car
 */
export function title(cars, car) {
  return `${car + 1} ${cars[car].name}`;
}

/**
 * Why a car retired.
 * @param {string} reason As `--json` gives it.
 */
export function retirement(reason) {
  /** @type {Record<string, string>} */
  const words = { crashed: "driver crashed", fuel: "out of fuel", memory: "out of memory", stalled: "no progress" };
  return words[reason] ?? reason.replace("_", " ");
}
