// How long the site of a contest with 1,000 entries takes to write, and its pages to open.
// A number after the command replaces that of the entries.

import { statSync } from "node:fs";
import { join } from "node:path";
import { addressOf, season } from "./class.js";
import { folder, launch } from "./harness.js";

const count = Number(process.argv[2] ?? 1000);
const entries = Array.from({ length: count }, (_, index) => `rookie:cornering=${(0.5 + index / 2500).toFixed(4)}`);
const file = `format = 2
entries = ${JSON.stringify(entries)}
tracks = ["track"]
laps = 3
cars = 20
replays = 0
drop_worst = 1
[[rounds]]
[[rounds]]
cars = 1
[[rounds]]
heats = "seeded"
`;

season("contest", file, "--close 3");
const start = performance.now();
// Another name changes every page, and no race.
season("contest", `name = "Renamed"\n${file}`);
console.log(`written in ${((performance.now() - start) / 1000).toFixed(1)} s`);

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 390, height: 720 } });
for (const [name, path] of [
  ["Standings", "index.html"],
  ["A page of heats", "round-1-track-1-1.html"],
  ["A time trial", "round-2-track-1-1.html"],
  ["An entry", "entry-rookie-cornering-0-5000.html"],
]) {
  const times = [];
  for (let run = 0; run < 5; run++) {
    await page.goto("about:blank");
    await page.goto(addressOf(`contest/site/${path}`));
    times.push(await page.evaluate(timeOfNextPicture));
  }
  const size = statSync(join(folder, "contest/site", path)).size / 1000;
  console.log(`${name}: ${times.toSorted((a, b) => a - b)[2].toFixed(0)} ms, ${size.toFixed(0)} kB`);
}
await browser.close();

/**
 * In the page: the time since it was asked for, ms, once the next frame has been drawn.
 * @returns {Promise<number>}
 */
function timeOfNextPicture() {
  return new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
}
