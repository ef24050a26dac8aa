// The view for an audience, and the pictures in 3D.

import assert from "node:assert/strict";
import { test } from "node:test";
import { buildPainter, race, telemetry } from "./harness.js";
import { cameraOf, drawn, openExport, openServed, pauseAt, shows } from "./page.js";

/** WebGL without a GPU is slow, so the pictures are small. */
const viewport = { width: 780, height: 530 };

buildPainter("field/a-tortoise.so", "-DSPEED=16.0", "-DLANE=4");
buildPainter("field/b-crasher.so", "-DSPEED=8.0", "-DCRASH_TICK=500");
buildPainter("field/c-hare.so", "-DSPEED=19.0", "-DLANE=-4");
const { incidents } = race("oval 3 2 fast -d field --record show.race");

/** Runs in the page. */
function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
  };
}

/** Runs in the page: the colour of the 3D picture at the top of the screen, and whether the chosen car's is near it. */
function look() {
  const { stage, show } = viewer;
  stage.draw(show);
  const context = new OffscreenCanvas(innerWidth, innerHeight).getContext("2d");
  context.drawImage(document.getElementById("world"), 0, 0, innerWidth, innerHeight);
  const { x, y, radius } = show.spots[show.car];
  const { data } = context.getImageData(x - radius, y - radius, 2 * radius, 2 * radius);
  const livery = [16, 8, 0].map((shift) => (show.film.scene.cars[show.car].colour >> shift) & 255);
  let liveried = 0;
  for (let at = 0; at < data.length; at += 4) {
    const pixel = [...data.subarray(at, at + 3)];
    const cosine = pixel.reduce((sum, it, c) => sum + it * livery[c], 0) / Math.hypot(...pixel) / Math.hypot(...livery);
    if (cosine > 0.995) liveried++;
  }
  return { top: [...context.getImageData(innerWidth / 2, 1, 1, 1).data], share: (4 * liveried) / data.length };
}

test("without WebGL, the broadcast of a replay", async (t) => {
  const page = await openExport(t, "show.race", { settings: "broadcast", prepare: withoutWebGl });

  await t.test("falls back to the plan, and shows no drawing, log or marks", async () => {
    await pauseAt(page, 120);
    await page.keyboard.press("d");
    await drawn(page);
    assert.ok((await page.locator("#ground").isVisible()) && (await page.locator("#world").isHidden()));
    assert.ok(await page.locator("#debugger").isHidden());
    assert.deepEqual(await page.evaluate(() => [viewer.show.sketch.layers.size, viewer.timeline.marked]), [0, []]);
    assert.doesNotMatch(await page.innerText("body"), /OUT|retires|Winner|Fastest|WebGL/);
  });

  await t.test("tells a pass when it happens, and not before", async () => {
    const { tick } = incidents.find(({ kind, position }) => kind === "pass" && position === 1);
    const caption = /c-hare passes .*a-tortoise for the lead/;
    await pauseAt(page, tick - 2);
    assert.doesNotMatch(await page.textContent("#ticker"), caption);
    await pauseAt(page, tick + 40);
    await shows(page, "#ticker", caption);
  });

  await t.test("cuts to a car that retires, and tells a fastest lap", async () => {
    await pauseAt(page, 505);
    await shows(page, "#subject", /Out .*b-crasher/);
    await shows(page, "#ticker", "b-crasher retires: driver crashed");
    await pauseAt(page, await page.evaluate(() => viewer.show.film.laps[2][1].tick));
    await shows(page, "#ticker", /Fastest lap .*c-hare/);
  });

  await t.test("says why there is no 3D view once the audience has gone", async () => {
    await page.keyboard.press("b");
    await shows(page, "#notice", "no WebGL");
  });
});

test("B starts the broadcast of a live race, whose text can be read from the back of a room", async (t) => {
  const options = { viewport: { width: 1920, height: 1080 }, prepare: withoutWebGl };
  const { page } = await openServed(t, "speedway 32 9 -d follower --web", options);
  await page.keyboard.press("b");
  await shows(page, "#subject", "Leader");
  const sizes = await page.$$eval(".standing :is(.name, .gap, .place), #subject .name", (all) =>
    all.map((text) => parseFloat(getComputedStyle(text).fontSize)),
  );
  assert.ok(Math.min(...sizes) >= 1080 / 40, String(sizes));
  assert.match(page.url(), /#broadcast$/);
});

test("an exported page shows a four-wheel car in 3D", async (t) => {
  race("hills 1 1 fast -d sharpy --car gt --model four-wheel --record hills.race --telemetry hills.csv");
  const rows = telemetry("hills.csv");
  const page = await openExport(t, "hills.race", { viewport });
  const tickOfMost = (measure) => rows.reduce((best, row, at) => (measure(row) > measure(rows[best]) ? at : best), 0);
  const carAt = (tick) => pauseAt(page, tick).then(() => page.evaluate(() => viewer.show.frames[0]));

  await t.test("its body leans out of a turn and dips under braking, and its outer tyres bear more", async () => {
    const turning = await carAt(tickOfMost((row) => row.lateral_acceleration_mps2));
    assert.ok(turning.roll > 0.005 && turning.loadFrontRight > 1.3 * turning.loadFrontLeft, JSON.stringify(turning));
    assert.ok(parseFloat(await page.textContent("#roll")) > 0.2);
    const braking = await carAt(tickOfMost((row) => -row.forward_acceleration_mps2));
    assert.ok(braking.pitch > 0.002, JSON.stringify(braking));
  });

  await t.test("from behind under a sky, and from the trackside", async () => {
    await page.keyboard.press("v");
    await page.waitForSelector("body.in-3d");
    const behind = await page.evaluate(look);
    assert.ok(behind.top[2] > 180 && behind.top[2] > behind.top[0] && behind.share > 0.1, JSON.stringify(behind));
    await page.keyboard.press("t");
    assert.ok((await page.evaluate(look)).share > 0.1);
  });

  await t.test("the camera rises and falls with the road", async () => {
    await page.keyboard.press("v");
    const segments = await page.evaluate(() => viewer.show.film.scene.track.segments);
    const byHeight = segments.toSorted((a, b) => a.height[0] - b.height[0]);
    assert.ok(byHeight.at(-1).height[0] - byHeight[0].height[0] > 8);
    for (const { x, y, height } of [byHeight[0], byHeight.at(-1)]) {
      await pauseAt(
        page,
        tickOfMost((row) => -Math.hypot(row.x_m - x, row.y_m - y)),
      );
      const above = (await page.evaluate(() => viewer.stage.world.site.lens.eye[2])) - height[0];
      assert.ok(above > 1 && above < 6, `${above} m`);
    }
  });

  await t.test("if the browser takes WebGL away, the plan stands in", async () => {
    await page.$eval("#world", (it) => it.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
    await page.waitForSelector("body:not(.in-3d)");
    assert.equal((await cameraOf(page)).mode, "behind");
  });
});
