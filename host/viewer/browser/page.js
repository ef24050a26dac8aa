// Opens the viewer in Chromium, which is closed after the tests of the importing file.

import assert from "node:assert/strict";
import { browserForTests, exported, serve } from "./harness.js";

const browser = browserForTests();

/** A page on which any error, dialogue or request to another place fails the test. `prepare` runs in it first. */
export async function open(t, address, { viewport = { width: 1000, height: 600 }, prepare = () => {} } = {}) {
  const page = await (await browser).newPage({ viewport });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.url().startsWith(address.split("#")[0]) || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.addInitScript(prepare);
  await page.goto(address);
  await loaded(page);
  return page;
}

/** Starts `race` with these words. `settings` is what follows the `#` of the address. */
export async function openServed(t, words, { settings = "", ...options } = {}) {
  const server = await serve(words);
  t.after(() => server.child.kill());
  return { ...server, page: await open(t, `${server.address}#${settings}`, options) };
}

export function openExport(t, replay, { settings = "", ...options } = {}) {
  return open(t, `${exported(replay)}#${settings}`, options);
}

export const loaded = (page) => page.waitForSelector("body:not(.loading)");
export const tickOf = (page) => page.evaluate(() => viewer.show.playback.tick);
export const cameraOf = (page) => page.evaluate(() => ({ ...viewer.show.camera }));
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Waits until an element shows some text. */
export function shows(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

export async function pauseAt(page, tick) {
  await page.keyboard.press(",");
  await page.locator("#seek").fill(String(tick));
  await page.waitForFunction((at) => viewer.show.film.framesAt(at), tick);
  await drawn(page);
}
