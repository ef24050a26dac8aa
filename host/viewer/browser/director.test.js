// The director's choices, in races that are made up. This needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Director } from "../web/director.js";
import { Film } from "../web/film.js";

const SPEED = 50;

/** The cuts in a race of one tick a second, in which the cars keep these distances behind the first, m. */
function cuts({ behind, moments = [], seconds = 40 }) {
  const scene = { cars: behind, columns: [], chunkTicks: 1, grid: [], laps: 3, track: { length: 1000 } };
  const film = new Film(null, 1, scene);
  film.learn({ ticks: seconds, clock: [{ tick: 0, time: 0, length: 1 }], moments });
  const [director, order, list] = [new Director(), [...behind.keys()], []];
  for (let tick = 0; tick < seconds; tick += 0.25) {
    const frames = behind.map((gap, position) => ({ progress: SPEED * tick - gap, speed: SPEED, position, flags: 0 }));
    const show = { film, frames, order, runners: order, camera: {}, playback: { tick, speed: 1 } };
    director.direct(show);
    if ("car" in show) list.push({ tick, ...director.shot, view: show.camera.mode });
  }
  return list;
}

const brief = ({ tick, kind, car }) => [tick, kind, car];

test("after the start it follows the closest fight, from behind and from the trackside by turns", () => {
  const [start, ...rest] = cuts({ behind: [0, 100, 400, 420, 500] });
  assert.deepEqual(brief(start), [0, "start", 0]);
  assert.deepEqual(
    rest.map(({ kind, car, other, view }) => [kind, car, other, view]),
    ["behind", "trackside", "behind", "trackside"].map((view) => ["fight", 3, 2, view]),
  );
});

test("with no fight it follows the leader, and it shows the leader take the flag", () => {
  assert.deepEqual(brief(cuts({ behind: [0, 400] })[1]), [6, "car", 0]);
  const finish = cuts({ behind: [0, 400, 410], seconds: 60 }).at(-1);
  assert.deepEqual([finish.kind, finish.car], ["finish", 0]);
  assert.ok(finish.tick < 58);
});

for (const kind of ["contact", "off_road", "pit_stop", "retired", "pass"]) {
  test(`it cuts to a moment of the kind ${kind} just before that, and then goes back to the fight`, () => {
    const list = cuts({ behind: [0, 20, 600], moments: [{ kind, tick: 12, car: 2 }], seconds: 20 });
    assert.deepEqual(list.slice(2).map(brief), [
      [10, kind, 2],
      [16, "fight", 1],
    ]);
  });
}

test("it stays with each shot for 3 s however much happens, and ignores a light touch", () => {
  const kinds = ["pass", "pit_stop", "off_road", "contact", "retired"];
  const moments = Array.from({ length: 30 }, (_, at) => ({ kind: kinds[at % 5], tick: 8 + at, car: at % 3 }));
  const ticks = cuts({ behind: [0, 20, 600], moments }).map(({ tick }) => tick);
  assert.ok(ticks.length > 5 && ticks.slice(1).every((tick, at) => tick - ticks[at] >= 3), String(ticks));
  const touch = { kind: "contact", tick: 12, car: 2, speed_mps: 1 };
  assert.ok(cuts({ behind: [0, 20, 600], moments: [touch] }).every(({ car }) => car !== 2));
});
