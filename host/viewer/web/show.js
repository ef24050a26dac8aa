// What is being shown, and how. Every part of the page draws from this, and the user changes it.

import { Camera } from "./camera.js";
import { Circuit } from "./circuit.js";
import { Playback } from "./playback.js";
import { Sketch } from "./sketch.js";

/** @import { Film } from "./film.js" */
/** @import { Frame } from "./types.js" */

export class Show {
  camera = new Camera();
  sketch = new Sketch();
  /** @type {Film | null} The run before this one. */
  ghost = null;
  /** @type {Frame[]} The cars as they are shown; empty until the first have loaded. */
  frames = [];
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
  /** Grows with whatever calls for a new picture, other than the passing of time. */
  version = 0;

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.circuit = new Circuit(film.scene);
    this.playback = new Playback(film);
  }

  /** Whether the person's car is theirs to drive now: they are not looking back at the race. */
  get isDriving() {
    return this.human !== null && !this.film.outcome && (this.playback.isLive || !this.playback.wasMoved);
  }

  /** The cars' indices from first to last. */
  get order() {
    return [...this.frames.keys()].sort((a, b) => this.frames[a].position - this.frames[b].position);
  }

  /**
   * Changes to a new run, with the old one as its ghost. If the picture was paused it returns to the
   * same tick, to show what the change did there.
   * @param {Film} film
   */
  rerun(film) {
    const { playback } = this;
    [this.ghost, this.film, playback.film, this.frames] = [this.film, film, film, []];
    this.circuit = new Circuit(film.scene);
    this.car = Math.min(this.car, film.scene.cars.length - 1);
    playback.awaited = playback.playing ? 0 : Math.max(playback.awaited, playback.tick);
    playback.tick = 0;
  }

  /** @param {number | null} human */
  seat(human) {
    this.human = human;
    if (human === null) return;
    [this.car, this.camera.mode, this.playback.playing, this.playback.awaited] = [human, "chase", false, 0];
  }

  /**
   * Chooses a car and follows it.
   * @param {number} car
   */
  choose(car) {
    this.car = car;
    if (!this.camera.isFollowing) this.camera.mode = "follow";
  }
}
