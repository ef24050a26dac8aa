import assert from "node:assert/strict";
import { test } from "node:test";
import { browserForTests } from "./harness.js";
import { layoutFaults } from "./layout.js";

const browser = browserForTests();

test("the check of a layout finds each kind of fault, and allows scrolling and an ellipsis", async (t) => {
  const page = await (await browser).newPage({ viewport: { width: 390, height: 720 } });
  t.after(() => page.close());
  const cut = "overflow: hidden; text-overflow: ellipsis";
  for (const [style, faults] of [
    ["width: 30px; overflow-wrap: anywhere", ['the word "bulldogs" breaks']],
    ["width: 30px", ['"bulldogs" overflows its p']],
    ["width: 30px; overflow: hidden", ['"bulldogs" overflows its p']],
    [`width: 30px; ${cut}`, ['"bulldogs" is cut to almost nothing']],
    ["position: fixed; left: 380px", ['"bulldogs" is off the screen']],
    ["width: 492px", ["the page is 500 px wide, not 390"]],
    ["font-size: 9px", ['"bulldogs" is only 9.0 px high']],
    ["width: 30px; overflow: auto", []],
    [`width: 50px; ${cut}`, []],
  ]) {
    await page.setContent(`<!doctype html><p style="font: 16px monospace; ${style}">bulldogs</p>`);
    assert.deepEqual(await layoutFaults(page), faults, style);
  }
});
