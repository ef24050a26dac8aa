// The site of a season and of a contest, and an entry's private pages.
// With SCREENSHOTS set to a folder, it keeps a picture of each page there.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addressOf, season, upload } from "./class.js";
import { browserForTests, folder, race } from "./harness.js";
import { SCREENS, layoutFaults } from "./layout.js";

const browser = browserForTests();
const LONG = "Wolfeschlegelsteinhausenbergerdorff_submission_final_v2_REALLY_final";
const SPACED = "María José Fernández de la Cruz and her friends";

upload([LONG], ["SPEED=30", "LANE=3", "CRASH_TICK=700"]);
upload([SPACED, "<b>&amp;"], ["SPEED=24", "LANE=-3"]);
const shared = `format = 2
name = "Introduction to Autonomous Systems: the Hochgeschwindigkeitsmeisterschaft"
entries = ["uploads/", "bulldog", "rookie:cornering=0.9:braking=0.8", "sharpy"]
tracks = ["paddock", "oval"]
laps = 3
qualifying = { laps = 1 }
`;
season("season", shared);
season(
  "contest",
  `${shared}drop_worst = 1
[[rounds]]
name = "Week 1"
[[rounds]]
name = "The Geschwindigkeitsbegrenzungsüberschreitung trial"
tracks = ["oval:7"]
cars = 1
secret = true
[[rounds]]
name = "Final"
tracks = ["paddock"]
top = 4
replays = 0
[[rounds]]
name = "Party"
`,
  "--close 2",
);
race("season contest.toml");

const isPage = (name) => name.endsWith(".html") && !name.endsWith("-replay.html");
const pagesIn = (path) =>
  readdirSync(join(folder, path))
    .filter((name) => isPage(name) && !/^entry-[bsr]/.test(name))
    .map((name) => `${path}/${name}`);
const PAGES = ["season", "contest/site", `contest/private/${LONG.slice(0, 48)}`].flatMap(pagesIn);

test("no word breaks and nothing overflows on any page, at any width", async (t) => {
  const page = await (await browser).newPage();
  t.after(() => page.close());
  const [faults, crashes] = [[], new Set()];
  for (const path of PAGES) {
    await page.goto(addressOf(path));
    await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
    if (/driver crashed.*tick 700/.test(await page.innerText("main"))) crashes.add(path.split("/").at(-2));
    for (const screen of SCREENS) {
      await page.setViewportSize(screen);
      faults.push(...(await layoutFaults(page)).map((fault) => `${path} at ${screen.width} px: ${fault}`));
      const picture = `${path.replaceAll("/", " ")} ${screen.width}.png`;
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, picture), fullPage: true });
    }
  }
  assert.deepEqual(faults, []);
  assert.deepEqual([...crashes], ["season", LONG.slice(0, 48)]);
});

test("a phone shows each entry's name and points without scrolling sideways", async (t) => {
  const page = await (await browser).newPage({ viewport: SCREENS[0] });
  t.after(() => page.close());
  for (const path of ["contest/site/index.html", "contest/site/round-1-track-1-1.html"]) {
    await page.goto(addressOf(path));
    const points = await page.locator("th:text-is('Points')").first().boundingBox();
    assert.ok(points.x + points.width < SCREENS[0].width, path);
  }
});

test("links lead from the standings to an entry, its race and the replay, and back", async (t) => {
  const page = await (await browser).newPage({ viewport: SCREENS[1] });
  t.after(() => page.close());
  const follow = async (name, address) => {
    await page.getByRole("link", { name }).first().click();
    await page.waitForURL(address);
  };
  await page.goto(addressOf("contest/site/index.html"));
  await follow("<b>&amp;", /entry-b-amp\.html$/);
  assert.equal(await page.innerText("h1"), "<b>&amp;");
  await follow("oval", /round-1-track-2-1\.html#race-1$/);
  await follow("Watch", /replays\/round-1-track-2-race-1-1\.html$/);
  await follow("Week 1", /round-1-track-2-1\.html#race-1$/);
  await follow("Week 1", /round-1\.html$/);
  await follow("Standings", /index\.html$/);
});
