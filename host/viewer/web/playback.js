// The moment that is shown, and how it moves.

import { clamp } from "./geometry.js";

/** @import { Film } from "./film.js" */

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];
/** A person who drives is never shown a picture older than this, s. */
const MOST_LAG = 0.2;

export class Playback {
  /** Between two ticks while it plays. */
  tick = 0;
  playing = true;
  /** A multiple of real time. */
  speed = 1;
  /** Where it has been told to go, if that tick has yet to be run. */
  awaited = 0;
  /** Whether the user has moved it since it last kept closely to the latest tick. */
  wasMoved = false;

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
  }

  /** Ticks a second. */
  get rate() {
    return this.speed / (this.film.timeAt(this.tick + 1) - this.film.timeAt(this.tick));
  }

  get isAtEnd() {
    return this.film.outcome !== null && this.tick >= this.film.last;
  }

  /** Whether it shows the last second of a race that is still running. */
  get isLive() {
    return !this.film.outcome && this.film.last <= this.film.tickAfter(this.tick, Math.max(1, this.speed));
  }

  /**
   * @param {number} seconds Real time since the last call.
   * @param {boolean} closely Whether to keep just behind the latest tick, as a person who drives needs.
   */
  advance(seconds, closely) {
    const { film } = this;
    if (closely) this.wasMoved = false;
    if (this.awaited > 0) {
      this.tick = Math.min(this.awaited, film.last);
      if (this.tick === this.awaited || film.outcome) this.awaited = 0;
    } else if (this.playing) {
      const hurry = closely ? clamp(1 + 0.25 * (film.last - 1 - this.tick), 0.5, 4) : 1;
      const earliest = closely ? film.last - 2 - MOST_LAG * this.rate : 0;
      const next = clamp(this.tick + seconds * this.rate * hurry, earliest, film.last);
      film.frames.peek(film.chunkOf(Math.min(film.last, next + this.rate / 4)));
      if (film.framesAt(next)) this.tick = next;
    }
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = clamp(Math.round(tick), 0, this.film.last);
    this.awaited = 0;
    this.wasMoved = true;
  }

  /** Goes to the latest tick, and plays on from there if the race is still running. */
  goLive() {
    this.seek(Infinity);
    this.playing ||= !this.film.outcome;
  }

  toggle() {
    if (this.isAtEnd) {
      this.seek(0);
      this.playing = true;
    } else {
      this.playing = !this.playing;
      // Drawing belongs to a whole tick, and lines up with the cars only there.
      if (!this.playing) this.seek(Math.floor(this.tick));
    }
  }

  /** @param {number} ticks */
  step(ticks) {
    this.playing = false;
    this.seek(Math.floor(this.tick) + ticks);
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.speed = SPEEDS[clamp(SPEEDS.indexOf(this.speed) + notches, 0, SPEEDS.length - 1)];
  }
}
