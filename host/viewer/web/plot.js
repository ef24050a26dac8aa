// A chart of series against lap distance.

import { font, rem } from "./dom.js";

/** @import { Series } from "./trace.js" */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {(Series | undefined)[]} series The first lap's and the second's.
 * @property {number} [span] The least range of values that it shows.
 * @property {string} [absence] Why a series is missing.
 */

/** The colours of the first lap and of the second. */
export const COLOURS = ["#4cc9f0", "#ffb020"];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Chart} chart
 * @param {DOMRect} box Its heading takes the top of this.
 * @param {number} length Of a lap.
 */
export function drawChart(context, { title, series, span = 0, absence = "" }, box, length) {
  const unit = rem();
  const [top, height] = [box.top + 1.15 * unit, box.height - 1.5 * unit];
  const [low, high] = rangeOf(series, length, span);
  const level = (/** @type {number} */ value) => top + height * (0.95 - (0.9 * (value - low)) / (high - low));
  Object.assign(context, { font: font(0.7), fillStyle: "#aab4c2", textBaseline: "top", textAlign: "left" });
  context.fillText(title, box.left, box.top + 0.15 * unit, 0.6 * box.width);
  context.fillStyle = "#ffffff0b";
  context.fillRect(box.left, top, box.width, height);
  context.fillStyle = "#ffffff26";
  if (low < 0 && high > 0) context.fillRect(box.left, level(0), box.width, 1);
  Object.assign(context, { lineWidth: 0.1 * unit, lineJoin: "round" });
  for (const index of [1, 0]) {
    const { distances = [], values = [] } = series[index] ?? {};
    context.beginPath();
    distances.forEach((distance, at) => {
      if (distance >= 0 && distance <= length)
        context.lineTo(box.left + (box.width * distance) / length, level(values[at]));
    });
    context.strokeStyle = COLOURS[index];
    context.stroke();
  }
  Object.assign(context, { font: font(0.58, 400), fillStyle: "#8d99a9" });
  context.fillText(figure(high), box.left + 3, top + 2);
  context.textBaseline = "bottom";
  context.fillText(figure(low), box.left + 3, top + height - 1);
  Object.assign(context, { font: font(0.75), fillStyle: "#eef2f7", textAlign: "center", textBaseline: "middle" });
  context.fillText(absence, box.left + box.width / 2, top + height / 2, box.width);
}

/**
 * Marks a lap distance on a chart, and writes the values there.
 * @param {CanvasRenderingContext2D} context
 * @param {Chart} chart
 * @param {DOMRect} box
 * @param {number} length
 * @param {number} distance
 */
export function drawCursor(context, { series }, box, length, distance) {
  const unit = rem();
  context.fillStyle = "#ffffffb0";
  context.fillRect(box.left + (box.width * distance) / length, box.top + 1.15 * unit, 1, box.height - 1.5 * unit);
  Object.assign(context, { font: font(0.7, 700), textBaseline: "top", textAlign: "right" });
  series.forEach((each, index) => {
    context.fillStyle = COLOURS[index];
    const right = box.right - 3.8 * unit * (series.length - 1 - index);
    context.fillText(figure(each?.at(distance) ?? NaN), right, box.top + 0.15 * unit);
  });
}

/**
 * @param {(Series | undefined)[]} series
 * @param {number} length
 * @param {number} span
 */
function rangeOf(series, length, span) {
  let [low, high] = [Infinity, -Infinity];
  for (const each of series) {
    each?.values.forEach((value, at) => {
      if (each.distances[at] < 0 || each.distances[at] > length) return;
      [low, high] = [Math.min(low, value), Math.max(high, value)];
    });
  }
  // A constant is drawn in the middle, whatever its size.
  const missing = Math.max(0, (span || (high > low ? 0 : Math.abs(high) || 1)) - (high - low)) / 2;
  return low > high ? [0, span || 1] : [low - missing, high + missing];
}

/**
 * A number to about three figures.
 * @param {number} value
 */
export function figure(value) {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return "–";
  if (size >= 1e6 || (size < 1e-3 && size > 0)) return value.toExponential(1);
  return String(Number(value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 0.1 ? 2 : size >= 0.01 ? 3 : 4)));
}
