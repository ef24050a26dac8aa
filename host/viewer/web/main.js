// Starts the page, and draws it whenever something has changed.

import { Captions } from "./captions.js";
import { Charts } from "./charts.js";
import { Coach } from "./coach.js";
import { Commands } from "./commands.js";
import { Debugger } from "./debugger.js";
import { Watch, byId, setText } from "./dom.js";
import { Feed } from "./feed.js";
import { Instruments } from "./instruments.js";
import { Leaderboard } from "./leaderboard.js";
import { Minimap } from "./minimap.js";
import { listenToPointer } from "./pointer.js";
import { Result } from "./result.js";
import { Settings } from "./settings.js";
import { Sound } from "./sound.js";
import { findSource } from "./source.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { Wheel } from "./wheel.js";

/** A longer pause between two pictures does not count in full, s. */
const LONGEST_FRAME = 0.25;

async function start() {
  const feed = new Feed(findSource());
  const show = await feed.open();
  const [sound, wheel, charts] = [new Sound(), new Wheel(show), new Charts(show)];
  const [stage, timeline] = [new Stage(show), new Timeline(show)];
  const parts = [
    stage,
    new Minimap(),
    new Leaderboard(show),
    new Instruments(),
    timeline,
    new Debugger(show),
    new Captions(),
    new Coach(wheel),
    new Result(),
    new Settings(show, wheel),
    new Commands(show, sound, wheel),
    charts,
  ];
  listenToPointer(show);
  new ResizeObserver(() => (show.camera.window = byId("window").getBoundingClientRect())).observe(byId("window"));
  show.camera.window = byId("window").getBoundingClientRect();
  // A hidden page gets no frames, in which these would stop the sound and hold a person's race.
  document.addEventListener("visibilitychange", () => {
    sound.update(show);
    feed.wish(show, wheel.read());
  });
  // For the browser's console, and for tests.
  Object.assign(globalThis, { viewer: { show, sound, charts, stage, timeline, wheel } });

  const picture = new Watch();
  let last = performance.now();
  requestAnimationFrame(function draw(now) {
    requestAnimationFrame(draw);
    const seconds = Math.min(LONGEST_FRAME, Math.max(0, now - last) / 1000);
    last = now;
    const { film, playback, camera } = show;
    playback.advance(seconds, show.isSeated);
    feed.wish(show, wheel.read());
    if (!show.loadFrames()) return;
    show.director?.direct(show);
    camera.aim(seconds, show.circuit.box, show.car, show.frames[show.car], film.scene.cars[show.car].length);
    const versions = [show.version, film.version, show.ghost?.version, show.car, camera.closeness];
    if (!picture.changed(film, playback.tick, playback.playing, String(camera.matrix), ...versions)) return;
    show.sketch.update(show);
    sound.update(show);
    for (const part of parts) part.draw(show);
    document.body.classList.remove("loading");
  });
}

start().catch((error) => setText(byId("splash"), `The race cannot be shown: ${error.message}`));
