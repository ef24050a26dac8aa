// How long a 16-car, 100-lap replay takes to open, to seek in and to draw, and 32 cars to draw in 3D.
// Words after the command replace those of the first race, as in `npm run bench -- oval 16 100 --car gt`.

import { statSync } from "node:fs";
import { join } from "node:path";
import { exported, folder, launch, race, serve } from "./harness.js";

const words = process.argv.slice(2).join(" ") || "track 16 100";
const megabytes = (file) => `${(statSync(join(folder, file)).size / 1e6).toFixed(1)} MB`;

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, longest ${at(1)} ms`;
}

/** In the page: notes how long the script of each frame runs. */
function timeFrames() {
  const request = requestAnimationFrame;
  globalThis.frameTimes = [];
  globalThis.nextFrame = () => new Promise((done) => request(done));
  globalThis.requestAnimationFrame = (draw) =>
    request((now) => {
      const start = performance.now();
      draw(now);
      globalThis.frameTimes.push(performance.now() - start);
    });
}

/** In the page: from moving the slider until a frame has drawn the cars at that tick. */
async function timeSeeks() {
  const [times, slider] = [[], document.getElementById("seek")];
  viewer.show.playback.step(0);
  for (let seek = 1; seek <= 30; seek++) {
    const [tick, start] = [Math.floor(((seek * 0.618) % 1) * viewer.show.film.last), performance.now()];
    slider.value = String(tick);
    slider.dispatchEvent(new Event("input"));
    do await globalThis.nextFrame();
    while (viewer.show.film.framesAt(tick)?.[0].progress !== viewer.show.frames[0].progress);
    times.push(performance.now() - start);
  }
  return times;
}

/** In the page: clicks some buttons, and times some frames. */
async function timePlay([buttons, frames]) {
  for (const id of buttons) document.getElementById(id).click();
  // The first picture of a view builds its scenery.
  for (let skipped = 0; skipped < 3; skipped++) await globalThis.nextFrame();
  globalThis.frameTimes = [];
  while (globalThis.frameTimes.length < frames) await globalThis.nextFrame();
  return globalThis.frameTimes;
}

async function measure(browser, title, start) {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(timeFrames);
  const began = performance.now();
  const started = await start();
  const since = () => `${((performance.now() - began) / 1000).toFixed(2)} s`;
  await page.goto(started.address);
  await page.waitForFunction(() => !document.body.classList.contains("loading"));
  const first = since();
  await page.waitForFunction(() => viewer.show.film.outcome, null, { timeout: 0 });
  console.log(`${title}\n  opens: first picture ${first}, whole race ${since()}`);
  console.log(`  seek:  ${summary(await page.evaluate(timeSeeks))}`);
  const everyPanel = ["follow", "show-charts", "show-debugger", "play"];
  console.log(`  frame: ${summary(await page.evaluate(timePlay, [everyPanel, 300]))}`);
  await page.close();
  started.child?.kill();
}

async function measure3d(browser) {
  race("hills 32 2 fast -d sharpy --car gt --model four-wheel --record field.race");
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(timeFrames);
  // From the last car, all the others are in sight.
  await page.goto(`${exported("field.race")}#car=31&speed=0.1`);
  await page.waitForFunction(() => !document.body.classList.contains("loading"));
  for (const [view, button] of [
    ["chase", "behind"],
    ["trackside", "trackside"],
    ["broadcast", "show-broadcast"],
  ]) {
    const times = await page.evaluate(timePlay, [[button], 60]);
    if (!(await page.evaluate(() => viewer.show.camera.is3d))) throw new Error("this Chromium has no WebGL 2");
    console.log(`3D ${view}: ${summary(times)}`);
  }
  await page.close();
}

const { ticks, cars } = race(`${words} fast --record long.race`);
const address = exported("long.race");
const perCarTick = statSync(join(folder, "long.race")).size / (ticks * cars.length);
console.log(`race ${words}: ${ticks} ticks`);
console.log(
  `replay ${megabytes("long.race")}, ${perCarTick.toFixed(1)} bytes a car-tick; page ${megabytes("long.race.html")}`,
);
const browser = await launch();
await measure(browser, "race replay --web", () => serve("replay long.race --web"));
await measure(browser, "the exported page", () => ({ address }));
await measure3d(browser);
await browser.close();
