// The chosen car's dashboard.

import { Surface, byId, find, font, setText } from "./dom.js";
import { clock, livery } from "./format.js";
import { Flag, lapOf } from "./frames.js";
import { clamp } from "./geometry.js";

/** @import { Show } from "./show.js" */
/** @import { Car, Frame } from "./types.js" */

/** Where the dial's scale starts and how far it sweeps, rad. */
const [DIAL_START, DIAL_SWEEP] = [0.75 * Math.PI, 1.5 * Math.PI];
/** The end of the point mass's speedometer, km/h. */
const TOP_SPEED = 300;
const LOADS = /** @type {const} */ (["loadFrontLeft", "loadFrontRight", "loadRearLeft", "loadRearRight"]);

export class Instruments {
  #dial = new Surface("dial");

  /** @param {Show} show */
  draw({ film, frames, car: index, playback, director }) {
    if (director) return;
    const [car, frame, { boost }] = [film.scene.cars[index], frames[index], film.scene];
    const times = film.lapTimes(index, playback.tick);
    const panel = livery(byId("instruments"), car);
    panel.classList.toggle("has-engine", car.engine !== null);
    panel.classList.toggle("has-four-wheels", "wear" in frame);
    panel.classList.toggle("has-wear", car.tyresWear);
    panel.classList.toggle("has-boost", boost > 0);
    panel.classList.toggle("shift", Boolean(frame.flags & Flag.shift));
    const texts = {
      "driver-number": String(index + 1),
      driver: car.name,
      position: `P${frame.position + 1}`,
      "driver-lap": `lap ${lapOf(frame, film.scene)}`,
      speed: (3.6 * frame.speed).toFixed(0),
      gear: frame.flags & Flag.stalled ? "✕" : (["R", "N"][frame.gear + 1] ?? String(frame.gear)),
      rpm: `${frame.rpm.toFixed(0)} rpm`,
      "last-lap": times.length ? clock(times[times.length - 1]) : "–",
      "best-lap": times.length ? clock(times.reduce((a, b) => Math.min(a, b))) : "–",
      // A car that all but stands may creep in any direction.
      slip: degrees(frame.speed < 0.5 ? 0 : frame.slip),
      roll: degrees(frame.roll),
      pitch: degrees(frame.pitch),
    };
    for (const [id, text] of Object.entries(texts)) setText(byId(id), text);
    const steer = clamp(frame.steer * (car.engine ? 1 : 4), -1, 1);
    fill("throttle", 0, frame.pedal);
    fill("brake", 0, -frame.pedal);
    fill("steer", 0.5 - Math.max(0, steer) / 2, Math.abs(steer) / 2);
    fill("fuel", 0, frame.fuel / car.tank, `${frame.fuel.toFixed(1)} kg`);
    fill("damage", 0, frame.damage / car.maxDamage, frame.damage.toFixed(0));
    fill("boost", 0, frame.boost / (boost || 1));
    if ("wear" in frame) {
      fill("wear", 0, frame.wear, `${(100 * frame.wear).toFixed(0)}%`);
      for (const id of LOADS) fill(id, 0, frame[id] / car.weight, `${(frame[id] / 1000).toFixed(1)} kN`);
    }
    // Seen from behind, with the movement enlarged.
    find("body", SVGElement).style.transform = `translateY(${-800 * frame.shake}px) rotate(${3 * frame.roll}rad)`;
    this.#drawDial(car, frame);
  }

  /**
   * A tachometer, or for the point mass a speedometer.
   * @param {Car} car
   * @param {Frame} frame
   */
  #drawDial({ engine }, frame) {
    const [context, radius] = [this.#dial.begin(), 0.45 * this.#dial.width];
    const step = engine ? 1000 * Math.ceil(engine.maxRpm / 10_000) : 50;
    const top = engine ? step * Math.ceil(engine.maxRpm / step) : TOP_SPEED;
    const angle = (/** @type {number} */ value) => DIAL_START + DIAL_SWEEP * clamp(value / top, 0, 1);
    /** @type {(from: number, to: number, colour: string) => void} */
    const arc = (from, to, colour) => {
      context.strokeStyle = colour;
      context.beginPath();
      context.arc(0, 0, radius, angle(from), angle(to));
      context.stroke();
    };
    context.translate(this.#dial.width / 2, this.#dial.height / 2);
    context.lineWidth = 0.13 * radius;
    arc(0, top, "#ffffff1c");
    if (engine) arc(engine.warningRpm, top, "#ff453a66");
    arc(0, engine ? frame.rpm : 3.6 * frame.speed, frame.flags & Flag.shift ? "#ff453a" : "#4cc9f0");
    Object.assign(context, { font: font(0.65), fillStyle: "#8d99a9", textAlign: "center", textBaseline: "middle" });
    for (let value = 0; value <= top; value += engine ? step : 2 * step) {
      const [x, y] = [Math.cos, Math.sin].map((part) => 0.72 * radius * part(angle(value)));
      context.fillText(String(engine ? value / 1000 : value), x, y);
    }
  }
}

/** @param {number} angle */
function degrees(angle) {
  const size = Math.abs((angle * 180) / Math.PI);
  return `${size.toFixed(size < 9.95 ? 1 : 0)}°`;
}

/**
 * Fills a gauge.
 * @param {string} id
 * @param {number} start A share of its length, like `share`.
 * @param {number} share
 * @param {string} [reading]
 */
function fill(id, start, share, reading) {
  byId(id).style.transform = `translateX(${100 * start}%) scaleX(${clamp(share, 0, 1)})`;
  if (reading) setText(byId(`${id}-reading`), reading);
}
