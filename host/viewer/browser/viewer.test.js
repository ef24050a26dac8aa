import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { buildPainter, folder, race, serve, telemetry } from "./harness.js";
import { cameraOf, drawn, open, openExport, openServed, pauseAt, tickOf } from "./page.js";

const NAME = "<img src=x onerror=alert(1)>";
buildPainter("painter.so");

test("a live race moves, and pause, steps, seek, follow, pan and zoom work", async (t) => {
  const { page, result } = await openServed(t, "paddock 3 1 -d follower --web");
  const start = await page.evaluate(() => viewer.show.frames[0].progress);
  await page.waitForFunction((from) => viewer.show.frames[0].progress > from + 5, start);
  await page.waitForFunction(() => viewer.show.playback.tick % 1 > 0);

  await page.click("#play");
  const [paused, ticks] = await page.evaluate(() => [viewer.show.playback.tick, viewer.show.film.ticks]);
  await page.waitForFunction((known) => viewer.show.film.ticks > known + 3, ticks);
  assert.equal(await tickOf(page), paused);
  await page.keyboard.press(".");
  assert.equal(await tickOf(page), paused + 1);
  await page.keyboard.press(",");
  await page.click("#step-back");
  assert.equal(await tickOf(page), paused - 1);

  const whole = await cameraOf(page);
  await page.mouse.move(600, 300);
  await page.mouse.down();
  await page.mouse.move(500, 300);
  await page.mouse.up();
  assert.ok(Math.abs((await cameraOf(page)).x - whole.x - 100 / whole.scale) < 0.01);
  await page.mouse.wheel(0, -500);
  await page.waitForFunction((scale) => viewer.show.camera.scale > 2 * scale, whole.scale);

  await page.locator(".standing").nth(2).click();
  await pauseAt(page, 2);
  assert.equal(await page.textContent("#tick"), "tick 2");
  await page.waitForFunction(() => viewer.show.camera.x === viewer.show.frames[2].x);
  assert.equal(await page.textContent("#driver-number"), "3");

  await page.selectOption("#rate", "64");
  await page.keyboard.press(" ");
  await page.waitForSelector("#result");
  const { hash } = race("paddock 3 1 fast -d follower");
  assert.equal((await result).hash, hash);
  assert.equal(await page.textContent("#hash"), `hash ${hash}`);
});

test("closing the page changes nothing, and ends a script's wait", async (t) => {
  const { page, result, child } = await openServed(t, "paddock 1 1 -d follower --web");
  await page.waitForFunction(() => viewer.show.film.ticks > 5);
  const expected = race("paddock 1 1 fast -d follower");
  await page.evaluate((tick) => (viewer.show.playback.awaited = tick), expected.ticks - 30);
  await page.waitForFunction(() => viewer.show.playback.awaited === 0);
  await page.close();
  assert.deepEqual(await once(child, "close"), [0, null]);
  assert.equal((await result).hash, expected.hash);
});

test("an exported page works from a file, and shows what the telemetry holds", async (t) => {
  const { cars } = race("paddock 2 2 fast -d ./painter.so,follower --record a.race --telemetry a.csv");
  const page = await openExport(t, "a.race");
  const rows = telemetry("a.csv");
  for (const tick of [700, 255, 256]) {
    await pauseAt(page, tick);
    const [frame, row] = [await page.evaluate(() => viewer.show.frames[1]), rows[2 * tick + 1]];
    for (const [shown, real] of [
      [frame.x, row.x_m],
      [frame.y, row.y_m],
      [frame.yaw, row.yaw_rad],
      [frame.speed, row.speed_mps],
    ]) {
      assert.ok(Math.abs(shown - real) <= 0.0101, `${shown} for ${real} at tick ${tick}`);
    }
  }

  await t.test("its drawing, plots and log are those of the tick shown", async () => {
    const magenta = () =>
      page.evaluate(() => {
        const { data } = document.getElementById("action").getContext("2d").getImageData(0, 0, innerWidth, innerHeight);
        return data.some((red, at) => at % 4 === 0 && red > 240 && data[at + 1] < 20 && data[at + 2] > 240);
      });
    await page.keyboard.press("d");
    await pauseAt(page, 99);
    await page.getByText("tick = 99").waitFor();
    assert.equal(await page.textContent("#log"), "");
    await page.keyboard.press(".");
    await page.getByText("</script><b>tick 100</b>").waitFor();
    assert.ok(await magenta());
    await page.getByLabel("paint").uncheck();
    await drawn(page);
    assert.ok(!(await magenta()));
  });

  await t.test("the gap between two laps ends as the difference of their times", async () => {
    await page.keyboard.press("c");
    await page.selectOption("#lap-a", "1");
    await page.selectOption("#car-b", "1");
    await page.selectOption("#lap-b", "2");
    await page.waitForFunction(() => {
      const { traces, charts } = viewer.charts;
      return (
        traces[1].lap === 2 && charts[0].series[1] === traces[1].speed && charts[3].series[0].distances.at(-1) > 696
      );
    });
    const gap = await page.evaluate(() => viewer.charts.charts[3].series[0].values.at(-1));
    const [first, second] = cars.toSorted((a, b) => a.grid - b.grid);
    assert.ok(Math.abs(gap - (first.lap_times_s[0] - second.lap_times_s[1])) < 0.06, String(gap));
    assert.equal(await page.evaluate(() => viewer.charts.charts[4].title), "tick");
  });

  await t.test("a driver's name stays text", async () => {
    await page.keyboard.press("End");
    await page.waitForSelector("#result");
    assert.equal(await page.textContent("#driver"), NAME);
    for (const id of ["#standings", "#results", "#car-a"]) assert.ok((await page.textContent(id)).includes(NAME));
    assert.equal(await page.locator("img, #log b, #layers i").count(), 0);
  });
});

test("an engine car has a tachometer and a gear, and a note that is muted at first", async (t) => {
  race("paddock 1 1 fast -d sharpy --car gt --record gt.race --telemetry gt.csv");
  const { page } = await openServed(t, "replay gt.race --web");
  await page.waitForFunction(() => viewer.show.film.outcome);
  await pauseAt(page, 400);
  const { rpm, gear } = telemetry("gt.csv")[400];
  assert.ok(Math.abs(parseFloat(await page.textContent("#rpm")) - rpm) <= 5);
  assert.equal(await page.textContent("#gear"), String(gear));
  assert.equal(await page.evaluate(() => viewer.sound.voice), null);
  await page.keyboard.press("s");
  await page.waitForFunction(
    (cycles) => Math.abs(viewer.sound.voice.note.frequency.value / cycles - 1) < 0.05,
    rpm / 120,
  );
  await page.keyboard.press(" ");
  await page.waitForFunction(() => viewer.sound.voice.volume.gain.value > 0.05);
});

test("--watch races again when a library changes, with the last run as a ghost", async (t) => {
  const { page } = await openServed(t, "paddock 1 1 fast -d ./painter.so --watch --web");
  await page.waitForFunction(() => viewer.show.film.outcome);
  await pauseAt(page, 200);
  writeFileSync(join(folder, "painter.so"), "half a library");
  await page.locator("#notice", { hasText: "painter.so" }).waitFor();
  buildPainter("painter.so", "-DSPEED=15.0");
  await page.waitForFunction(
    () => viewer.show.ghost?.framesAt(200) && viewer.show.playback.tick === 200 && viewer.show.film.framesAt(200),
  );
  const [now, then] = await page.evaluate(() =>
    [viewer.show.film, viewer.show.ghost].map((film) => film.framesAt(200)[0].speed),
  );
  assert.deepEqual([now, then].map(Math.round), [15, 20]);
  assert.equal(await page.textContent("#notice"), "");
});

test("the page plays through a proxy with a path prefix", async (t) => {
  const proxy = createServer((incoming, outgoing) => {
    const [, port, path] = incoming.url.match(/^\/user\/proxy\/(\d+)(\/.*)/) ?? [];
    if (!port) return outgoing.writeHead(404).end();
    // Without its length, a body is passed on in chunks.
    const headers = { ...incoming.headers };
    delete headers["content-length"];
    const onward = forward({ host: "127.0.0.1", port, path, method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  const prefix = `http://127.0.0.1:${proxy.address().port}/user/proxy/`;
  const server = await serve("oval 2 1 fast --web", { RACE_VIEWER_URL: `${prefix}{port}/` });
  t.after(() => server.child.kill());
  assert.ok(server.address.startsWith(prefix));
  const page = await open(t, server.address);
  await page.waitForFunction(() => viewer.show.playback.tick > 5);
});
