// What the page does when a race goes wrong, and its panels and controls.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildPainter, folder, race } from "./harness.js";
import { cameraOf, drawn, openExport, openServed, pauseAt, shows, tickOf } from "./page.js";

buildPainter("crasher.so", "-DCRASH_TICK=150");

test("in a large field", async (t) => {
  race("speedway 32 1 fast -d follower,sharpy --record field.race");
  const page = await openExport(t, "field.race");
  await pauseAt(page, 0);

  await t.test("the gaps on the grid differ from row to row", async () => {
    assert.ok(new Set(await page.locator(".gap").allTextContents()).size >= 16);
  });

  await t.test("the leaderboard scrolls to the chosen car", async () => {
    for (let place = 1; place < 27; place++) await page.keyboard.press("ArrowDown");
    await shows(page, "#position", "P27");
    const [row, list] = await Promise.all([".chosen", "#field"].map((it) => page.locator(it).boundingBox()));
    assert.ok(row.y >= list.y && row.y + row.height <= list.y + list.height);
  });

  await t.test("Tab goes through the cars in the order of the race", async () => {
    await pauseAt(page, 600);
    assert.ok(await page.evaluate(() => viewer.show.order.some((car, place) => car !== place)));
    await page.locator(".standing", { has: page.locator(".place", { hasText: /^1$/ }) }).focus();
    for (let place = 2; place <= 32; place++) {
      await page.keyboard.press("Tab");
      assert.equal(await page.textContent(":focus .place"), String(place));
    }
  });

  await t.test("keys work after the speed menu is closed with Escape", async () => {
    await page.click("#rate");
    await page.keyboard.press("Escape");
    const before = await tickOf(page);
    await page.keyboard.press("ArrowLeft");
    assert.ok((await tickOf(page)) < before);
    assert.equal(await page.inputValue("#rate"), "1");
  });

  await t.test("a click on a chart keeps the rival, and takes a free camera there", async () => {
    await page.keyboard.press("c");
    await page.keyboard.press("+");
    await page.waitForFunction(() => viewer.charts.traces[0]?.tick.values.length > 500);
    const rival = await page.evaluate(() => viewer.charts.traces[1].car);
    assert.equal((await cameraOf(page)).mode, "free");
    await page.click("#cursor", { position: { x: 20, y: 20 } });
    await page.waitForFunction(() => viewer.show.camera.x === viewer.show.frames[viewer.show.car].x);
    assert.ok((await tickOf(page)) < 400);
    assert.equal(await page.evaluate(() => viewer.charts.traces[1].car), rival);
  });
});

test("when a driver crashes", async (t) => {
  buildPainter("other.so", '-DLAYER="other"', "-DLANE=-4");
  const { cars } = race("oval 2 2 fast -d ./crasher.so,./other.so --record crash.race --drawing all");
  const page = await openExport(t, "crash.race");

  await t.test("the layers are those of the chosen car, and a tiny value is not 0", async () => {
    await pauseAt(page, 50);
    await page.keyboard.press("d");
    await shows(page, "#values", "tiny = 5.0e-7");
    await page.keyboard.press(await page.evaluate(() => (viewer.show.order[0] === 0 ? "ArrowDown" : "ArrowUp")));
    await shows(page, "#layers", "other");
    assert.doesNotMatch(await page.textContent("#layers"), /paint/);
  });

  await t.test("an empty chart says why", async () => {
    await page.keyboard.press("c");
    await page.selectOption("#lap-a", "2");
    await page.waitForFunction(() => viewer.charts.charts[0].absence === "#1 retired before lap 2");
  });

  await t.test("the result gives the cause, leaves the car in sight, and can be closed", async () => {
    await page.keyboard.press("f");
    await page.keyboard.press("End");
    await shows(page, "#result", cars[1].detail);
    assert.match(cars[1].detail, /SIGSEGV|segmentation/i);
    await page.waitForFunction(() => {
      const { x, y } = viewer.show.spots[viewer.show.car];
      return document.elementFromPoint(x, y)?.id === "action";
    });
    await page.click("#result .close");
    await drawn(page);
    assert.ok(await page.locator("#result").isHidden());
  });
});

test("a link names a car and a time, and one that names nonsense is ignored", async (t) => {
  race("oval 3 1 fast -d follower --record link.race");
  const page = await openExport(t, "link.race", { settings: "car=2&t=12&speed=0.1" });
  await shows(page, "#clock", /^12\./);
  assert.deepEqual([await page.textContent("#driver-number"), (await cameraOf(page)).mode], ["3", "follow"]);
  await page.evaluate(() => (location.hash = "car=3&t=soon&view=sideways&speed=0.25"));
  await page.waitForFunction(() => viewer.show.playback.speed === 0.25);
  assert.equal(await page.textContent("#driver-number"), "3");
});

test("a long gap reads alike in the leaderboard and in the result", async (t) => {
  buildPainter("slow.so", "-DSPEED=10.0", "-DLANE=3");
  buildPainter("slower.so", "-DSPEED=7.0", "-DLANE=-3");
  race("speedway 2 1 fast -d ./slow.so,./slower.so --record gap.race");
  const page = await openExport(t, "gap.race");
  await page.keyboard.press("End");
  await shows(page, "#result", /\+\d:\d\d\.\d{3}/);
  await shows(page, ".gap", /^\+\d:\d\d\.\d\d$/);
});

test("Live plays on after a pause, and once race has quit a seek stays where the cars are known", async (t) => {
  const { page, child } = await openServed(t, "oval 1 99 -d follower --web");
  await page.evaluate(() => (viewer.show.playback.awaited = 5000));
  await page.waitForFunction(() => viewer.show.playback.tick >= 5000);
  await page.keyboard.press(" ");
  await page.click("#live");
  assert.ok(await page.evaluate(() => viewer.show.playback.playing));

  // A page that has only just joined has loaded nothing of the middle.
  await page.reload();
  await page.waitForSelector("body:not(.loading)");
  await page.keyboard.press(" ");
  child.kill("SIGKILL");
  await once(child, "close");
  await shows(page, "#notice", "race has quit");
  const [tick, clock] = [await tickOf(page), await page.textContent("#clock")];
  await page.locator("#seek").fill("2500");
  await drawn(page);
  assert.deepEqual([await tickOf(page), await page.textContent("#clock")], [tick, clock]);
});

test("under --watch, a race that is cut short has no winner, and its ghost ends with it", async (t) => {
  buildPainter("mine.so");
  const { page } = await openServed(t, "paddock 1 9 -d ./mine.so --watch");
  await page.waitForFunction(() => viewer.show.film.ticks > 20);
  writeFileSync(join(folder, "mine.so"), "half a library");
  await shows(page, "#result", /Stopped before the end.*running/s);
  assert.doesNotMatch(await page.innerText("body"), /Winner|0\.000/);

  buildPainter("mine.so", "-DSPEED=15.0");
  await page.waitForFunction(() => viewer.show.ghostFrames.length === 1);
  await page.keyboard.press("c");
  await page.waitForFunction(() => viewer.charts.traces[1]?.film === viewer.show.ghost);
  assert.equal(await page.inputValue("#lap-b"), "same");
  await page.selectOption("#rate", "4");
  await page.waitForFunction(() => viewer.show.playback.tick > viewer.show.ghost.last);
  assert.deepEqual(await page.evaluate(() => viewer.show.ghostFrames), []);
});
