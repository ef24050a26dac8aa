// Tells a person who drives which keys they have, what is wrong, and how to get going again.

import { byId, make, setText, Watch } from "./dom.js";
import { retirement } from "./format.js";
import { Flag, turn } from "./frames.js";
import { project, sectionOf } from "./geometry.js";

/** @import { Show } from "./show.js" */
/** @import { Wheel } from "./wheel.js" */

/** A slower car stands, m/s, once the start is this far back, s. */
const [STANDSTILL, START_TIME] = [1, 3];
const RESCUE = "Hold G to be driven back to the road.";

export class Coach {
  #wheel;
  #hints = new Watch();

  /** @param {Wheel} wheel */
  constructor(wheel) {
    this.#wheel = wheel;
  }

  /** @param {Show} show */
  draw(show) {
    const isRacing = show.human !== null && !show.film.outcome;
    const [headline = "", advice = ""] = isRacing ? this.#advise(show, show.human ?? 0) : [];
    setText(byId("headline"), headline);
    setText(byId("remedy"), advice);
    byId("advice").hidden = !headline;
    const hints = show.isDriving ? this.#keys(show) : [];
    if (this.#hints.changed(...hints)) byId("prompt").replaceChildren(...hints.map((hint) => make("span", "", hint)));
    byId("driving-help").hidden = !show.isDriving;
    byId("watching-help").hidden = show.isDriving;
  }

  /**
   * What is the matter, and what to do; nothing if all is well.
   * @param {Show} show
   * @param {number} human
   */
  #advise({ film, frames, playback, isSeated }, human) {
    const { x, y, yaw, segment, speed, flags, gear, position } = frames[human];
    const reason = film.retirements.get(human)?.reason;
    if (reason) return [`You are out: ${retirement(reason)}`, "Watch the rest with ↑ ↓, and faster with ]."];
    if (!isSeated) return ["The race is held while you look back", "Press End, or click Live, to drive on."];
    if (!playback.playing)
      return [playback.tick < 1 ? "Ready" : "Paused", "Press an arrow key, or A on a gamepad, to drive."];
    if (flags & Flag.finished) return [`You finished P${position + 1}`];
    if (flags & Flag.pitting) return ["Pit stop", "The car is driven in and out for you."];
    if (gear < 0) return ["Reversing", `Let go of ↓${this.#wheel.manual ? " and hold ↑" : ""} to go forwards.`];
    const road = film.scene.track.segments[segment];
    const isWrongWay = Math.abs(turn(sectionOf(road, project(road, [x, y])[0]).heading, yaw)) > 0.6 * Math.PI;
    const turning = this.#wheel.manual ? "Hold ↑ and steer" : "Steer";
    const reversing = film.scene.cars[human].engine ? ", or hold ↓ to reverse" : "";
    if (speed < STANDSTILL && film.timeAt(playback.tick) > START_TIME) {
      return ["Standing still", `${turning} to move off${reversing}. ${RESCUE} A car that stands for long is retired.`];
    }
    if (flags & Flag.offRoad) return ["Off the road", `${turning} back to it. ${RESCUE}`];
    return isWrongWay ? ["Wrong way", `${turning} to turn round, or hold G to have that done for you.`] : [];
  }

  /** @param {Show} show */
  #keys({ film }) {
    const { manual, gear, pit } = this.#wheel;
    const { cars, boost, track } = film.scene;
    return [
      "← → steer",
      manual && "↑ throttle",
      cars[0].engine ? "↓ brake, reverse" : "↓ brake",
      manual ? "M automatic throttle" : "M full control",
      manual && cars[0].engine && (gear ? "A Z gears" : "A Z change gear yourself"),
      boost > 0 && "B boost",
      track.pits && (pit ? "P cancel the pit stop" : "P pit stop"),
      "? help",
    ].filter((hint) => typeof hint === "string");
  }
}
