// Cars seen from above.

import { rem } from "./dom.js";
import { css, inkOn } from "./format.js";
import { Flag } from "./frames.js";

/** @import { Car, Frame } from "./types.js" */

const SMALL_FIELD = 12;
/** In rem. */
export const DOT_RADIUS = 0.42;

/**
 * How long a car is drawn, pixels. From far off it is enlarged, so that it shows on a whole circuit.
 * @param {Car} car
 * @param {number} scale Pixels a metre.
 */
export function shownLength(car, scale) {
  return Math.max(1.7 * rem(), scale * car.length);
}

/**
 * Whether the field is so large, and so far off, that its cars would be a heap. They are then dots.
 * @param {Car[]} cars
 * @param {number} scale Pixels a metre.
 */
export function isCrowded(cars, scale) {
  return cars.length > SMALL_FIELD && scale * cars[0].length < 0.5 * rem();
}

/**
 * @param {CanvasRenderingContext2D} context In world coordinates.
 * @param {Car} car
 * @param {Frame} frame
 * @param {number} scale Pixels a metre.
 * @param {boolean} isGhost
 */
export function drawDot(context, car, frame, scale, isGhost) {
  const radius = (DOT_RADIUS * rem()) / scale;
  const alpha = isGhost || frame.flags & Flag.retired ? "80" : "";
  context.fillStyle = (isGhost ? "#dff3ff" : css(car.colour)) + alpha;
  Object.assign(context, { strokeStyle: `#0d1117${alpha}`, lineWidth: 0.2 * radius });
  context.beginPath();
  context.arc(frame.x, frame.y, radius, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

/** @param {Car} car */
export function isSaloon({ engine }) {
  return engine !== null && !engine.winged;
}

// Outlines, on a car that is 100 long and 50 wide with its nose towards +x.
const SINGLE_SEATER = {
  body: new Path2D(
    "M49 0Q49 3 43 3.5L14 6.5Q11 15 3 15.5L-12 15Q-22 13-27 7L-44 4V-4L-27-7Q-22-13-12-15L3-15.5Q11-15 14-6.5L43-3.5Q49-3 49 0Z" +
      "M41-23L48-21Q51 0 48 21L41 23ZM-50-18H-40V18H-50Z",
  ),
  dark: new Path2D("M16 0Q16 4.5 8 5H-3V-5H8Q16-4.5 16 0ZM-50-18H-47V18H-50Z"),
  trim: new Path2D("M20-1.6H47V1.6H20ZM-38-1.6H-6V1.6H-38ZM2.5 0m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0"),
  wheel: { x: 28, y: 19.5, length: 17, width: 10.5 },
};
const SALOON = {
  body: new Path2D(
    "M50 0Q50 18 42 21.5Q30 24.5 18 22.5H-14Q-30 25-44 22.5Q-50 21-50 0Q-50-21-44-22.5Q-30-25-14-22.5H18Q30-24.5 42-21.5Q50-18 50 0Z",
  ),
  dark: new Path2D(
    "M22 0Q22 12 17 18.5L5 15Q8 0 5-15L17-18.5Q22-12 22 0ZM-21-14Q-23 0-21 14L-33 16Q-37 0-33-16Z" +
      "M12 20H-26L-19 16.5H3ZM12-20H-26L-19-16.5H3Z",
  ),
  trim: new Path2D("M23-6H49.5V-2H23ZM23 2H49.5V6H23ZM-20-6H6V-2H-20ZM-20 2H6V6H-20ZM-49-20H-44V20H-49Z"),
  wheel: { x: 29, y: 21, length: 16, width: 8 },
};
const FLAME = new Path2D("M-50-7Q-68-9-96 0Q-68 9-50 7Z");

/**
 * @param {CanvasRenderingContext2D} context In world coordinates.
 * @param {Car} car
 * @param {Frame} frame
 * @param {number} scale Pixels a metre.
 * @param {boolean} isGhost
 */
export function drawCar(context, car, frame, scale, isGhost) {
  const shape = isSaloon(car) ? SALOON : SINGLE_SEATER;
  const size = shownLength(car, scale) / (scale * car.length);
  context.save();
  context.translate(frame.x, frame.y);
  context.rotate(frame.yaw);
  context.scale((size * car.length) / 100, (size * car.width) / 50);
  context.globalAlpha = isGhost ? 0.4 : frame.flags & Flag.retired ? 0.55 : 1;
  if (!isGhost) drawUnderside(context, shape.body, frame);
  drawWheels(context, shape.wheel, car.engine ? frame.steer * car.engine.steerLock : 0);
  // The body leans out of a turn, further than it really would, or it would not show from above.
  context.translate(0, -45 * frame.roll);
  context.fillStyle = isGhost ? "#dff3ff" : css(car.colour);
  context.fill(shape.body);
  // A small car needs all the colour that it can get.
  Object.assign(context, size > 1 ? { strokeStyle: context.fillStyle, lineWidth: 7 } : { strokeStyle: "#0b0d1099" });
  context.stroke(shape.body);
  context.fillStyle = "#12161c";
  context.fill(shape.dark);
  context.fillStyle = `${inkOn(car.colour)}d0`;
  if (size === 1) context.fill(shape.trim);
  if (frame.pedal < -0.15) {
    context.fillStyle = "#ff2b2b";
    for (const y of [-17, 7]) context.fillRect(-53, y, 4.5, 10);
  }
  context.restore();
}

/**
 * The shadow, and the flame of boost.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} body
 * @param {Frame} frame
 */
function drawUnderside(context, body, frame) {
  const [sin, cos] = [Math.sin(frame.yaw), Math.cos(frame.yaw)];
  const [x, y] = [4 * (cos - sin), -4 * (cos + sin)];
  context.translate(x, y);
  context.fillStyle = "#00000055";
  context.fill(body);
  context.translate(-x, -y);
  if (frame.flags & Flag.boosting) {
    const fire = context.createLinearGradient(-50, 0, -90 + 8 * Math.sin(5 * frame.progress), 0);
    fire.addColorStop(0, "#ffffff");
    fire.addColorStop(0.3, "#55c8ff");
    fire.addColorStop(1, "#3a6bff00");
    context.fillStyle = fire;
    context.fill(FLAME);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {typeof SALOON.wheel} wheel
 * @param {number} steer The angle of the front wheels.
 */
function drawWheels(context, { x, y, length, width }, steer) {
  context.strokeStyle = "#0c0d10";
  context.lineWidth = 2.2;
  context.beginPath();
  for (const axle of [x, -x]) {
    context.moveTo(axle, -y);
    context.lineTo(axle, y);
  }
  context.stroke();
  context.lineWidth = width;
  context.beginPath();
  for (const [axle, angle] of [
    [x, steer],
    [-x, 0],
  ]) {
    const [ahead, left] = [(Math.cos(angle) * length) / 2, (Math.sin(angle) * length) / 2];
    for (const side of [y, -y]) {
      context.moveTo(axle - ahead, side - left);
      context.lineTo(axle + ahead, side + left);
    }
  }
  context.stroke();
  context.lineWidth = 1;
}
