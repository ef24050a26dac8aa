// Keeps the show up to date with its source, and tells a live race what the page needs of it.

import { byId, setText } from "./dom.js";
import { Film } from "./film.js";
import { Show } from "./show.js";

/** @import { Source } from "./source.js" */
/** @import { Hands } from "./wheel.js" */

/** The pause between requests for news, ms, unless a person is driving. */
const NEWS_PAUSE = 100;
/** How far ahead of the picture a live race is asked to be, s. */
const LEAD = 0.5;
/** A page that opens later than this into a race joins it live, and not at the start, s. */
const LATE = 15;

export class Feed {
  #source;
  /** The last wish that was sent. */
  #wished = "";
  #wantedTick = 0;
  #isWishing = false;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
  }

  /** Waits for a race, and goes on following it and those after it. */
  async open() {
    const { film, human, paced, notice } = await this.#latest();
    const show = new Show(film);
    show.seat(human);
    [show.notice, show.link] = [notice, await this.#source.link()];
    const isLate = paced && !film.outcome && film.timeAt(film.last) > LATE;
    if (human !== null || isLate) show.playback.seek(film.last);
    if (film.run > 1) show.ghost = (await this.#load(film.run - 1)).film;
    if (this.#source.live) {
      this.#follow(show).catch(() => {
        show.notice = "race has quit. Only what the page has already loaded can still be shown.";
        [show.isCutOff, show.version] = [true, show.version + 1];
      });
    }
    return show;
  }

  async #latest() {
    for (;;) {
      const { film, ...bulletin } = await this.#load(0);
      if (film) return { film, ...bulletin };
      if (bulletin.notice) setText(byId("splash"), bulletin.notice);
    }
  }

  /** @param {number} run */
  async #load(run) {
    const bulletin = await this.#source.news({ run, ticks: 0, moments: null, complete: false });
    const { news } = bulletin;
    const film = news?.scene ? new Film(this.#source, bulletin.run, news.scene) : null;
    if (news) film?.learn(news);
    return { film, ...bulletin };
  }

  /** @param {Show} show */
  async #follow(show) {
    for (;;) {
      const { film } = show;
      const known = { run: film.run, ticks: film.ticks, moments: film.moments.length, complete: film.outcome !== null };
      const { news, latest, notice } = await this.#source.news(known);
      if (news) film.learn(news);
      if (notice !== show.notice) [show.notice, show.version] = [notice, show.version + 1];
      if (latest !== film.run) await this.#changeRun(show);
      else if (show.human === null) await new Promise((resolve) => setTimeout(resolve, NEWS_PAUSE));
      else film.frames.peek(film.chunkOf(film.last));
    }
  }

  /** @param {Show} show */
  async #changeRun(show) {
    const { film, human } = await this.#latest();
    show.rerun(film);
    show.seat(human);
    this.#wantedTick = 0;
    if (show.ghost?.run !== film.run - 1) show.ghost = (await this.#load(film.run - 1)).film;
  }

  /**
   * Sends the page's wish if it has changed. Call it for every picture.
   * @param {Show} show
   * @param {Hands | null} hands
   */
  wish({ film, playback, isHeld }, hands) {
    if (film.outcome || this.#isWishing) return;
    const lead = playback.playing ? LEAD * playback.rate : 0;
    const needed = Math.max(playback.awaited, playback.tick + lead);
    if (needed > Math.max(this.#wantedTick, film.last)) this.#wantedTick = Math.ceil(needed + lead / 2) + 1;
    const pace = isHeld || document.hidden ? 0 : playback.speed;
    const wish = { run: film.run, tick: this.#wantedTick, pace, hands: hands ?? {} };
    if (this.#wished === JSON.stringify(wish)) return;
    [this.#wished, this.#isWishing] = [JSON.stringify(wish), true];
    // A lost server is noticed by the request for news.
    this.#source
      .wish(wish)
      .catch(() => {})
      .finally(() => (this.#isWishing = false));
  }
}
