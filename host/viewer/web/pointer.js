// The mouse and the finger on the picture: drag to pan, scroll or pinch to zoom, click to choose a car.

import { byId } from "./dom.js";

/** @import { Show } from "./show.js" */
/** @import { Pair } from "./types.js" */

/** A press that moves less than this is a click, pixels. */
const CLICK = 5;

/** @param {Show} show */
export function listenToPointer(show) {
  const picture = byId("action");
  /** @type {Map<number, Pair>} Where each pointer that is down last counted. */
  const pointers = new Map();
  let isDragging = false;
  picture.addEventListener("pointerdown", ({ pointerId, x, y }) => {
    picture.setPointerCapture(pointerId);
    pointers.set(pointerId, [x, y]);
    isDragging = pointers.size > 1;
  });
  picture.addEventListener("pointermove", ({ pointerId, x, y }) => {
    const last = pointers.get(pointerId);
    if (!last || !(isDragging ||= distance(last, [x, y]) > CLICK)) return;
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) show.camera.zoom(distance(other, [x, y]) / Math.max(1, distance(other, last)), other);
    else show.camera.pan(x - last[0], y - last[1]);
    pointers.set(pointerId, [x, y]);
  });
  picture.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
  picture.addEventListener("click", ({ x, y }) => isDragging || chooseAt(show, [x, y]));
  picture.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      show.camera.zoom(Math.exp(-pixels / 500), [event.x, event.y]);
    },
    { passive: false },
  );
}

/**
 * @param {Show} show
 * @param {Pair} pixel
 */
function chooseAt(show, pixel) {
  const distances = show.spots.map((spot) => (spot ? distance([spot.x, spot.y], pixel) / spot.radius : Infinity));
  const nearest = Math.min(...distances);
  if (nearest < 2) show.choose(distances.indexOf(nearest));
}

/**
 * @param {Pair} from
 * @param {Pair} to
 */
function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}
