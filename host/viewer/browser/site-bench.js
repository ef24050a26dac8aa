// The CPU time that a contest with 1,000 entries takes to run and publish, and its pages to open.
// A number after the command replaces that of the entries.

import { readFileSync, statSync } from "node:fs";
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
replays = 1
[[rounds]]
cars = 1
[[rounds]]
heats = "seeded"
`;

/**
 * The CPU time of the programs that `run` starts, s.
 * @param {() => void} run
 */
function cpuTime(run) {
  const ofChildren = () => {
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
    return (Number(fields[13]) + Number(fields[14])) / 100;
  };
  const before = ofChildren();
  run();
  return (ofChildren() - before).toFixed(1);
}

console.log(`from nothing: ${cpuTime(() => season("contest", file, "--close 3"))} s`);
// Another name changes every page but the replays', and no race.
console.log(`written again: ${cpuTime(() => season("contest", `name = "Renamed"\n${file}`))} s`);

const browser = await launch();

/**
 * The CPU time that the main thread of a new tab takes until it has drawn a page, ms.
 * @param {string} path
 */
async function timeToOpen(path) {
  const page = await browser.newPage({ viewport: { width: 390, height: 720 } });
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  await page.goto(addressOf(`contest/site/${path}`));
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const { metrics } = await tools.send("Performance.getMetrics");
  await page.close();
  return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
}

for (const [name, path] of [
  ["The standings", "index.html"],
  ["A page of heats", "round-1-track-1-1.html"],
  ["A time trial", "round-2-track-1-1.html"],
  ["An entry's page", "entry-rookie-cornering-0-5000.html"],
]) {
  const times = [];
  for (let run = 0; run < 5; run++) times.push(await timeToOpen(path));
  const size = statSync(join(folder, "contest/site", path)).size / 1000;
  console.log(`${name}: ${times.toSorted((a, b) => a - b)[2].toFixed(0)} ms, ${size.toFixed(0)} kB`);
}
await browser.close();
