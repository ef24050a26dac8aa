// Words over the picture: what just happened, what the broadcast is showing, and messages.

import { involves, sentence } from "./commentary.js";
import { interval } from "./director.js";
import { Watch, byId, entrant, make, setText } from "./dom.js";
import { Flag } from "./frames.js";

/** @import { Show } from "./show.js" */
/** @import { Moment } from "./types.js" */

/** How long a moment is told, s. */
const TELLING_TIME = 5;
/** How many are told at once. */
const MOST_TOLD = 2;

export class Captions {
  #told = new Watch();
  #subject = new Watch();

  /** @param {Show} show */
  draw(show) {
    const { film, playback, director, camera } = show;
    const recent = film.recent(playback.tick, TELLING_TIME).map(({ moment }) => moment);
    const tellable = recent.filter((moment) => sentence(moment).length > 0);
    // Among equals the earliest stays, so that each can be read before the next replaces it.
    const first = tellable.toSorted((a, b) => weightOf(b, show) - weightOf(a, show));
    const told = tellable.filter((moment) => first.indexOf(moment) < MOST_TOLD);
    if (this.#told.changed(...told)) {
      byId("ticker").replaceChildren(...told.map((it) => make("p", it.kind, ...nodesOf(sentence(it), show))));
    }
    const subject = subjectOf(show);
    if (this.#subject.changed(film, ...subject)) byId("subject").replaceChildren(...nodesOf(subject, show));
    const lacks3d = camera.wants3d && !camera.is3d && !director;
    const fallback = lacks3d ? `The plan is shown, because there is no 3D view here: ${camera.without3d}.` : "";
    setText(byId("notice"), show.notice || film.warning || fallback);
  }
}

/**
 * When more happens than can be told, the weightiest is.
 * @param {Moment} moment
 * @param {Show} show
 */
function weightOf(moment, { car }) {
  if (["retired", "lead", "lap"].includes(moment.kind) || moment.position === 1) return 3;
  return involves(moment, car) ? 2 : Number(moment.kind === "pass");
}

/**
 * Whom the broadcast shows, as the parts of a sentence.
 * @param {Show} show
 */
function subjectOf(show) {
  const { director, frames, car, film } = show;
  if (!director?.shot) return [];
  const { other } = director.shot;
  const { position, flags, laps } = frames[car];
  if (other !== null && Math.abs(position - frames[other].position) === 1) {
    const [ahead, behind] = position < frames[other].position ? [car, other] : [other, car];
    const place = frames[ahead].position === 0 ? "the lead" : `P${frames[ahead].position + 1}`;
    return [`Fight for ${place}`, ahead, `${interval(show, ahead, behind).toFixed(1)} s`, behind];
  }
  if (position > 0 || flags & Flag.retired) return [flags & Flag.retired ? "Out" : `P${position + 1}`, car];
  return [flags & Flag.finished ? "Winner" : laps + 1 === film.scene.laps ? "Leader, last lap" : "Leader", car];
}

/**
 * @param {(string | number)[]} parts
 * @param {Show} show
 */
function nodesOf(parts, { film }) {
  return parts.flatMap((part) => [
    typeof part === "number" ? entrant(film.scene.cars, part) : make("span", "", part),
    " ",
  ]);
}
