// A person drives, with real key events or a simulated gamepad. `src/human/tests.rs` of the host has the figures.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, race, telemetry } from "./harness.js";
import { drawn, loaded, openServed, pauseAt, shows, tickOf } from "./page.js";

// A ring so wide that the car stays on it however slowly the test runs.
const ring = Array.from({ length: 360 }, (_, at) =>
  [Math.cos, Math.sin].map((part) => 4000 * part((at * Math.PI) / 180)),
);
writeFileSync(join(folder, "ring.csv"), ring.map(([x, y]) => `${x},${y},400,400\n`).join(""));

/** A race in which the first car is the person's. A small window is quick to draw. */
async function drive(t, words, settings = "") {
  return (await openServed(t, `${words} --web`, { settings, viewport: { width: 780, height: 530 } })).page;
}

/** Waits until a test, which runs in the page, holds for the person's car. */
async function until(page, holds) {
  const car = await page.evaluateHandle(() => new Proxy({}, { get: (_, name) => viewer.show.frames[0][name] }));
  await page.waitForFunction(holds, car);
}

async function hold(page, keys, holds) {
  for (const key of keys) await page.keyboard.down(key);
  await until(page, holds);
  for (const key of keys) await page.keyboard.up(key);
}

test("keys steer the human's car, M gives it the throttle, and its laps replay", async (t) => {
  const page = await drive(t, "ring.csv 1 1 -d human --record human.race");
  await shows(page, "#advice", "Ready");
  assert.ok((await page.evaluate(() => viewer.show.film.ticks)) <= 1);
  await hold(page, ["ArrowLeft"], (car) => car.steer > 0.03 && car.pedal > 0.3);
  await hold(page, ["ArrowRight"], (car) => car.steer < -0.03);
  await page.keyboard.press("m");
  await until(page, (car) => car.pedal < 0.05);
  await hold(page, ["ArrowUp"], (car) => car.pedal > 0.3 && viewer.show.film.ticks > 70);

  await pauseAt(page, 30);
  race("replay human.race --csv human.csv");
  const { y } = await page.evaluate(() => viewer.show.frames[0]);
  assert.ok(Math.abs(y - telemetry("human.csv")[30].y_m) < 0.01);
});

test("a car that nobody steers stops beside the road, the page says what to do, and that works", async (t) => {
  const page = await drive(t, "oval 1 9 -d human", "speed=4");
  await page.keyboard.press("ArrowUp");
  await shows(page, "#advice", /Standing still.*Hold G/);
  assert.ok(await page.evaluate(() => viewer.show.frames[0].flags & 2), "it is off the road");
  await hold(page, ["g"], (car) => !(car.flags & 2) && car.speed > 5);
});

test("a car pulls away on full lock, and going the wrong way is warned of", async (t) => {
  const page = await drive(t, "ring.csv 1 1 -d human", "manual&speed=2");
  await hold(page, ["ArrowDown"], (car) => car.speed < 0.3);
  await hold(page, ["ArrowUp", "ArrowLeft"], (car) => car.speed > 7);
  await hold(page, ["ArrowLeft"], () => document.getElementById("headline").textContent === "Wrong way");
  await page.keyboard.down("g");
  await page.waitForSelector("#advice", { state: "hidden" });
});

for (const model of ["single-track", "four-wheel"]) {
  test(`the throttle ends the reversing of a ${model} car`, async (t) => {
    const page = await drive(t, `ring.csv 1 1 -d human --car gt --model ${model}`, "speed=2");
    await page.keyboard.press("m");
    await page.keyboard.down("ArrowDown");
    await until(page, (car) => car.gear < 0 && car.speed > 3);
    await shows(page, "#advice", /Reversing.*hold ↑/);
    await page.keyboard.up("ArrowDown");
    await hold(page, ["ArrowUp"], (car) => car.gear > 0 && car.speed > 3 && Math.abs(car.slip) < 0.5);
    const seconds = await page.evaluate(() => {
      const { film, playback } = viewer.show;
      let tick = Math.floor(playback.tick);
      while (film.framesAt(tick)[0].gear >= 0) tick--;
      let forwards = tick;
      while (Math.abs(film.framesAt(forwards)[0].slip) > 0.5) forwards++;
      return film.timeAt(forwards) - film.timeAt(tick);
    });
    assert.ok(seconds < 5, `it rolled back for ${seconds} s`);
  });
}

test("while driving", async (t) => {
  const page = await drive(t, "ring.csv 1 1 -d human --car gt");

  await t.test("? gives the driving keys, and says how to reverse", async () => {
    await page.keyboard.press("?");
    await page.getByText("hold it at a standstill to reverse").waitFor();
    assert.ok(await page.locator("#keys").isHidden());
    await page.keyboard.press("Escape");
    assert.ok(await page.locator("#help").isHidden());
  });

  await t.test("a reload keeps full control and the slow speed", async () => {
    await page.keyboard.press("m");
    await page.keyboard.press("[");
    await drawn(page);
    await page.reload();
    await loaded(page);
    assert.deepEqual(await page.evaluate(() => [viewer.wheel.manual, viewer.show.playback.speed]), [true, 0.5]);
  });

  await t.test("A twice in one tick is two gears", async () => {
    await page.keyboard.press("a");
    await page.keyboard.press("a");
    await page.selectOption("#rate", "4");
    await hold(page, ["ArrowUp"], (car) => car.gear === 3 && viewer.show.playback.tick > 300);
  });

  await t.test("a click on the timeline says that the race is held, and End drives on", async () => {
    await page.selectOption("#rate", "0.1");
    await page.click("#seek", { position: { x: 2, y: 10 } });
    await shows(page, "#advice", /held.*Press End/);
    const ticks = await page.evaluate(() => viewer.show.film.ticks);
    await page.selectOption("#rate", "1");
    await page.keyboard.press("End");
    await page.waitForFunction((held) => viewer.show.isDriving && viewer.show.playback.tick > held + 20, ticks);
  });
});

test("a person who is lapped sees their own lap, and one who retires is told so and not to steer", async (t) => {
  const page = await drive(t, "paddock 2 99 -d human,sharpy", "manual&speed=16");
  await page.keyboard.press("ArrowDown");
  await page.waitForFunction(() => viewer.show.frames[1].laps > 0);
  assert.equal(await page.textContent("#lap"), "1");
  await shows(page, "#advice", "You are out: no progress");
  assert.ok(await page.locator("#prompt").isHidden());
});

test("a key that is held as the race ends does not seek, and the result shows", async (t) => {
  const page = await drive(t, "oval 1 1 -d human --fuel 0.05", "speed=8");
  await page.keyboard.down("ArrowLeft");
  await page.waitForSelector("#result");
  const end = await tickOf(page);
  // Longer than the moment for which any driving key is ignored.
  for (let repeat = 0; repeat < 4; repeat++) await page.waitForTimeout(500).then(() => page.keyboard.down("ArrowLeft"));
  assert.equal(await tickOf(page), end);
  await page.keyboard.up("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  assert.ok((await tickOf(page)) < end);
});

/** How many buttons each has, what its axes read at rest, and where its pedals are. */
const GAMEPADS = [
  { mapping: "standard", buttons: 17, axes: [0, 0, 0, 0], throttle: ["buttons", 7], brake: ["buttons", 6] },
  { mapping: "", buttons: 11, axes: [0, 0, -1, 0, 0, -1, 0, 0], throttle: ["axes", 5], brake: ["axes", 2] },
  { mapping: "", buttons: 12, axes: [0, 0, 0, 0], throttle: ["buttons", 7], brake: ["buttons", 6] },
];

for (const { mapping, buttons, axes, throttle, brake } of GAMEPADS) {
  test(`a gamepad of ${buttons} buttons and the mapping "${mapping}" starts, steers, accelerates and brakes`, async (t) => {
    const page = await drive(t, "ring.csv 1 1 -d human --car gt", "speed=2");
    /** Leaves these controls fully on, and all others at rest. */
    async function work(...controls) {
      const pad = {
        connected: true,
        mapping,
        axes: [...axes],
        buttons: Array(buttons).fill({ pressed: false, value: 0 }),
      };
      for (const [kind, at] of controls) pad[kind][at] = kind === "axes" ? 1 : { pressed: true, value: 1 };
      await page.evaluate((state) => void (navigator.getGamepads = () => [null, state]), pad);
      await drawn(page);
    }
    await work(["buttons", 3]);
    await work(["buttons", 0]);
    await work();
    await until(page, (car) => viewer.wheel.manual && viewer.show.playback.tick > 10 && car.pedal === 0);
    await work(throttle, ["axes", 0]);
    await until(page, (car) => car.pedal > 0.05 && car.steer < -0.05 && car.speed > 8);
    await work(brake);
    await until(page, (car) => car.gear < 0);
  });
}
