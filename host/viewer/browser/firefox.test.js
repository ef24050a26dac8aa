// A smoke test in Firefox as it is released, which Puppeteer can drive and Playwright cannot.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { exported, findBrowser, race, serve } from "./harness.js";
import { layoutFaults } from "./layout.js";

test("Firefox plays an exported page in every view, and a person drives in it", async (t) => {
  const executablePath = findBrowser("firefox-esr", "FIREFOX");
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1024, height: 600 } });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));

  const { hash } = race("hills 3 1 fast -d sharpy --car gt --record a.race");
  await page.goto(exported("a.race"));
  await page.waitForFunction(() => globalThis.viewer?.show.playback.tick > 5);
  await page.keyboard.press("c");
  await page.waitForFunction(() => viewer.charts.traces[0]?.speed.values.length > 100);
  assert.deepEqual(await layoutFaults(page), []);
  await page.keyboard.press("v");
  // Whether it has WebGL depends on the machine, but a shader that does not compile is a fault.
  await page.waitForFunction(() => viewer.stage.world || viewer.show.camera.without3d);
  const without3d = await page.evaluate(() => viewer.show.camera.without3d);
  assert.match(without3d, /^$|offers no WebGL/);
  t.diagnostic(without3d || "it drew the race in 3D");
  await page.keyboard.press("b");
  await page.waitForSelector("#subject .name");
  await page.keyboard.press("End");
  await page.waitForSelector("#result", { visible: true });
  assert.equal(await page.$eval("#hash", (it) => it.textContent), `hash ${hash}`);

  const { address, child } = await serve("speedway 1 1 -d human --web");
  t.after(() => child.kill());
  await page.goto(address);
  await page.waitForSelector("body:not(.loading)");
  await page.keyboard.down("ArrowLeft");
  await page.waitForFunction(() => viewer.show.frames[0].steer > 0.01);
  assert.deepEqual(errors, []);
});
