// How long a 16-car, 100-lap replay takes to open, to seek in and to draw.
// Words after the command replace those of the race, as in `npm run bench -- oval 16 100 --car gt`.

import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folder, launch, race, serve } from "./harness.js";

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

/** In the page: plays with every panel open, following a car. */
async function timePlay() {
  for (const id of ["follow", "show-charts", "show-debugger", "play"]) document.getElementById(id).click();
  globalThis.frameTimes = [];
  while (globalThis.frameTimes.length < 300) await globalThis.nextFrame();
  return globalThis.frameTimes;
}

async function measure(browser, title, start) {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(timeFrames);
  const began = performance.now();
  const { address, child } = await start();
  const since = () => `${((performance.now() - began) / 1000).toFixed(2)} s`;
  await page.goto(address);
  await page.waitForFunction(() => !document.body.classList.contains("loading"));
  const first = since();
  await page.waitForFunction(() => viewer.show.film.outcome, null, { timeout: 0 });
  console.log(`${title}\n  opens: first picture ${first}, whole race ${since()}`);
  console.log(`  seek:  ${summary(await page.evaluate(timeSeeks))}`);
  console.log(`  frame: ${summary(await page.evaluate(timePlay))}`);
  await page.close();
  child?.kill();
}

const { ticks, cars } = race(`${words} fast --record long.race`);
race("replay long.race --html long.html");
const perCarTick = statSync(join(folder, "long.race")).size / (ticks * cars.length);
console.log(`race ${words}: ${ticks} ticks`);
console.log(
  `replay ${megabytes("long.race")}, ${perCarTick.toFixed(1)} bytes a car-tick; page ${megabytes("long.html")}`,
);
const browser = await launch();
await measure(browser, "race replay --web", () => serve("replay long.race --web"));
await measure(browser, "the exported page", () => ({ address: pathToFileURL(join(folder, "long.html")).href }));
await browser.close();
