// What is being shown, and how. Every part of the page draws from this, and the user changes it.

import { Camera } from "./camera.js";
import { Circuit } from "./circuit.js";
import { Director } from "./director.js";
import { Flag } from "./frames.js";
import { Playback } from "./playback.js";
import { Sketch } from "./sketch.js";

/** @import { Mode } from "./camera.js" */
/** @import { Film } from "./film.js" */
/** @import { Frame, Link } from "./types.js" */
/** @typedef {{x: number, y: number, radius: number}} Spot Where a car is on the screen, in pixels. */

export class Show {
  camera = new Camera();
  sketch = new Sketch();
  /** @type {Director | null} Only the broadcast has one. */
  director = null;
  /** @type {Film | null} The run before this one. */
  ghost = null;
  /** @type {Frame[]} The cars as they are shown; empty until the first have loaded. */
  frames = [];
  /** @type {(Spot | null)[]} Where they were last drawn; null for one that was out of sight. */
  spots = [];
  /** The chosen car. */
  car = 0;
  /** @type {number | null} The car that a person drives. */
  human = null;
  /** Whose debug drawing is shown: `chosen`, `all` or `none`. */
  drawingOf = "chosen";
  /** @type {Set<string>} */
  hiddenLayers = new Set();
  /** A message for the user. */
  notice = "";
  /** @type {Link | null} */
  link = null;
  /** Whether the server has gone, so that nothing more can be loaded. */
  isCutOff = false;
  /** Grows with whatever calls for a new picture, other than the passing of time. */
  version = 0;
  /** The tick of `frames`. */
  #framesTick = 0;

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.circuit = new Circuit(film.scene);
    this.playback = new Playback(film);
  }

  /** Whether this is a person's race, and they are not looking back at it. */
  get isSeated() {
    return this.human !== null && !this.film.outcome && (this.playback.isLive || !this.playback.wasMoved);
  }

  /** Whether the person's car is theirs to drive now. */
  get isDriving() {
    return this.isSeated && !this.hasRetired;
  }

  /** Whether the person's car is out of the race, whichever tick is shown. */
  get hasRetired() {
    return this.human !== null && this.film.retirements.has(this.human);
  }

  /** Whether a person's race must wait for them. */
  get isHeld() {
    return !this.playback.playing || !(this.isSeated || this.hasRetired);
  }

  /** The cars' indices from first to last. */
  get order() {
    return [...this.frames.keys()].sort((a, b) => this.frames[a].position - this.frames[b].position);
  }

  /** The cars that are still racing, from first to last. */
  get runners() {
    return this.order.filter((car) => !(this.frames[car].flags & (Flag.retired | Flag.finished)));
  }

  /** The cars of the run before at the tick shown. There are none after its end, or in the broadcast. */
  get ghostFrames() {
    const { ghost, playback } = this;
    return (!this.director && ghost && playback.tick <= ghost.last && ghost.framesAt(playback.tick)) || [];
  }

  /** Brings `frames` to the tick that is shown, and tells whether they are there. */
  loadFrames() {
    const frames = this.film.framesAt(this.playback.tick);
    if (frames) [this.frames, this.#framesTick] = [frames, this.playback.tick];
    else if (this.isCutOff) this.playback.tick = this.#framesTick;
    return this.frames.length > 0 && this.playback.tick === this.#framesTick;
  }

  /**
   * Changes to a new run, with the old one as its ghost. If the picture was paused it returns to the
   * same tick, to show what the change did there.
   * @param {Film} film
   */
  rerun(film) {
    const { playback } = this;
    const [before, now] = [this.film, film].map(({ scene }) => JSON.stringify([scene.track, scene.cars]));
    if (before !== now) this.circuit = new Circuit(film.scene);
    [this.ghost, this.film, playback.film, this.frames] = [this.film, film, film, []];
    this.car = Math.min(this.car, film.scene.cars.length - 1);
    playback.awaited = playback.playing ? 0 : Math.max(playback.awaited, playback.tick);
    playback.tick = 0;
  }

  /** @param {number | null} human */
  seat(human) {
    this.human = human;
    if (human === null) return;
    [this.car, this.playback.playing, this.playback.awaited] = [human, false, 0];
    if (!this.camera.isFollowing) this.camera.mode = "chase";
  }

  /**
   * Chooses a car and follows it.
   * @param {number} car
   */
  choose(car) {
    this.car = car;
    this.director?.stayWith(car);
    if (!this.camera.isFollowing) this.camera.mode = "follow";
  }

  /** @param {Mode} mode */
  setView(mode) {
    this.camera.mode = mode;
    if (this.director) this.director.choosesView = false;
  }

  /** @param {boolean} isOn It stays off in a person's race, in which the camera must keep to their car. */
  setBroadcast(isOn) {
    this.director = isOn && (this.human === null || this.film.outcome) ? (this.director ?? new Director()) : null;
    document.documentElement.classList.toggle("broadcast", this.director !== null);
    // The size of all text has changed.
    dispatchEvent(new Event("resize"));
  }
}
