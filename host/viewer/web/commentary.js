// The moments of a race in words.

import { clock, retirement, title } from "./format.js";

/** @import { Car, Moment } from "./types.js" */

/**
 * The parts of a sentence about a moment, in which a number stands for that car. It is empty if the
 * moment is not one to tell.
 * @param {Moment} moment
 * @returns {(string | number)[]}
 */
export function sentence({ kind, car, other, position, reason = "", time = 0, isFastest }) {
  switch (kind) {
    case "pass":
      return [car, "passes", other ?? "", `for ${position === 1 ? "the lead" : `P${position}`}`];
    case "lead":
      return [car, "takes the lead"];
    case "lap":
      return isFastest ? ["Fastest lap", car, clock(time)] : [];
    case "contact":
      return [car, "hits", other ?? "a barrier or an obstacle"];
    case "off_road":
      return [car, "leaves the road"];
    case "pit_stop":
      return [car, "stops in the pits"];
    case "retired":
      return [car, `retires: ${retirement(reason)}`];
    case "shortcut":
      return [car, "cut the track, and must drive the lap again"];
    default:
      return [];
  }
}

/**
 * That sentence as plain text.
 * @param {Moment} moment
 * @param {Car[]} cars
 */
export function describe(moment, cars) {
  return sentence(moment)
    .map((part) => (typeof part === "number" ? `#${title(cars, part)}` : part))
    .join(" ");
}

/**
 * @param {Moment} moment
 * @param {number} car
 */
export function involves(moment, car) {
  return moment.car === car || moment.other === car;
}
