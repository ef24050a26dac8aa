// Chooses what the broadcast shows: the closest fight, unless something happens elsewhere.

import { Flag } from "./frames.js";

/** @import { Film } from "./film.js" */
/** @import { Show } from "./show.js" */
/** @import { Moment } from "./types.js" */

/**
 * @typedef {object} Shot
 * @property {"start" | "fight" | "car" | "finish" | Moment["kind"]} kind
 * @property {number} car The one that the camera follows.
 * @property {number | null} other The car that it fights or meets.
 * @property {number} urgency A shot interrupts one that has less.
 * @property {number} length How long it lasts, s.
 */

/** @type {Partial<Record<Moment["kind"], number>>} */
const URGENCIES = { retired: 5, contact: 4, off_road: 3, pit_stop: 2, pass: 1 };
/** That of the start, the finish and the user's choice. */
const GREATEST_URGENCY = 9;
/** A slower contact is not worth a cut, m/s. */
const LEAST_CONTACT_SPEED = 3;
/** How long before an incident it cuts there if it knows of it, and how long after at the latest, s. */
const [RUN_UP, LATEST_CUT] = [2, 1];
/** The least time between cuts, and the length of a shot of an incident, of a fight and of the user's choice, s. */
const [LEAST_SHOT, INCIDENT_SHOT, FIGHT_SHOT, CHOSEN_SHOT] = [3, 6, 9, 20];
/** Cars that are further apart do not fight, s. */
const FIGHT_GAP = 3;
/** What each place behind the lead adds to the gap of a fight, so that of two equal ones it shows the first, s. */
const PLACE_HANDICAP = 0.02;
/** How long the start is shown, and how long before the flag it cuts to the leader, s. */
const [START_TIME, FINISH_TIME] = [6, 6];

export class Director {
  /** @type {Shot | null} */
  shot = null;
  /** False once the user has chosen a view. */
  choosesView = true;
  /** @type {Film | null} */
  #film = null;
  /** When the shot began, and the time of the last picture, s. */
  #began = 0;
  #time = 0;
  #cuts = 0;

  /**
   * Points the camera. Call it for every picture.
   * @param {Show} show
   */
  direct(show) {
    const { film, playback } = show;
    const time = film.timeAt(playback.tick);
    // In the audience's time, so that fast play does not make it flicker.
    const age = (time - this.#began) / Math.max(1, playback.speed);
    const hasJumped = film !== this.#film || time < this.#time || time - this.#time > Math.max(1, playback.speed);
    [this.#film, this.#time] = [film, time];
    const running = this.shot && !hasJumped && age < this.shot.length ? this.shot : null;
    if (running && age < LEAST_SHOT) return;
    const shot = startOrFinish(show, time) ?? incident(show) ?? fight(show);
    if (running && shot.urgency <= running.urgency) return;
    [this.shot, this.#began, show.car] = [shot, time, shot.car];
    const isBehind = ["fight", "car", "pass"].includes(shot.kind) && this.#cuts++ % 2 === 0;
    if (this.choosesView) show.camera.mode = isBehind ? "behind" : "trackside";
  }

  /** @param {number} car The user's choice. */
  stayWith(car) {
    this.shot = { kind: "car", car, other: null, urgency: GREATEST_URGENCY, length: CHOSEN_SHOT };
    this.#began = this.#time;
  }
}

/**
 * The seconds by which one car is behind another.
 * @param {Show} show
 * @param {number} ahead
 * @param {number} behind
 */
export function interval({ frames }, ahead, behind) {
  return Math.abs(frames[ahead].progress - frames[behind].progress) / Math.max(10, frames[behind].speed);
}

/**
 * @param {Show} show
 * @param {number} time
 * @returns {Shot | null}
 */
function startOrFinish({ film: { scene }, frames, order: [car] }, time) {
  const shot = { car, other: null, urgency: GREATEST_URGENCY };
  if (time < START_TIME) return { ...shot, kind: "start", length: START_TIME - time };
  const { progress, speed, flags } = frames[car];
  const isNear = scene.laps * scene.track.length - progress < FINISH_TIME * speed && !(flags & Flag.finished);
  return isNear ? { ...shot, kind: "finish", length: FINISH_TIME + 2 } : null;
}

/**
 * The most urgent one about now; of equals, that nearest the lead.
 * @param {Show} show
 * @returns {Shot | null}
 */
function incident({ film, frames, playback }) {
  const [from, to] = [-LATEST_CUT, RUN_UP].map((seconds) => film.momentsBy(film.tickAfter(playback.tick, seconds)));
  const shots = film.moments.slice(from, to).flatMap(({ kind, car, other = null, speed_mps: speed = Infinity }) => {
    const urgency = URGENCIES[kind];
    const isWorthIt = urgency && speed >= LEAST_CONTACT_SPEED && !(frames[car].flags & Flag.finished);
    return isWorthIt ? [{ kind, car, other, urgency, length: INCIDENT_SHOT }] : [];
  });
  return shots.sort((a, b) => b.urgency - a.urgency || frames[a.car].position - frames[b.car].position)[0] ?? null;
}

/**
 * The closest, from the car behind; if there is none, the first car that is still racing.
 * @param {Show} show
 * @returns {Shot}
 */
function fight(show) {
  const { frames, runners, order } = show;
  const cars = runners.filter((car) => !(frames[car].flags & Flag.pitting));
  const pairs = cars.slice(1).map((car, at) => ({ car, other: cars[at], gap: interval(show, cars[at], car) }));
  const score = (/** @type {typeof pairs[0]} */ { car, gap }) => gap + PLACE_HANDICAP * frames[car].position;
  const [closest] = pairs.filter(({ gap }) => gap < FIGHT_GAP).sort((a, b) => score(a) - score(b));
  const shot = { urgency: 0, length: FIGHT_SHOT };
  if (closest) return { ...shot, kind: "fight", car: closest.car, other: closest.other };
  return { ...shot, kind: "car", car: runners[0] ?? order[0], other: null };
}
