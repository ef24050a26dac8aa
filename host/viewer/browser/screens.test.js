// Every view can be read on every screen, with long names and the reason for a crash.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildPainter, folder, race } from "./harness.js";
import { SCREENS, layoutFaults } from "./layout.js";
import { drawn, openExport, openServed, pauseAt, shows } from "./page.js";

const PHONE_ON_ITS_SIDE = { width: 844, height: 390 };
const PANELS = "#tower, #instruments, #result, #charts, #debugger, footer, #subject, #ticker p, #advice, #prompt";

buildPainter("entries/Wolfeschlegelsteinhausenbergerdorff.so", "-DCRASH_TICK=200");
buildPainter("entries/bulldog.so", "-DLANE=-4");
copyFileSync(join(folder, "entries/bulldog.so"), join(folder, "entries/maria_de_los_angeles_fernandez_v2_final.so"));
race("speedway 32 1 fast -d entries,sharpy,follower --record long.race");

/** Runs in the page: the panels that are off the screen, hidden by the picture, or cover each other. */
function misplacedPanels(selector) {
  const shown = [...document.querySelectorAll(selector)].filter((panel) =>
    panel.checkVisibility({ visibilityProperty: true }),
  );
  // The broadcast's controls lie over the picture, and vanish when the pointer rests.
  const laidOut = shown.filter((panel) => getComputedStyle(panel).position !== "fixed");
  const nameOf = (panel) => panel.id || panel.localName;
  return shown.flatMap((panel) => {
    const { left, top, right, bottom } = panel.getBoundingClientRect();
    const covered = laidOut.filter((other) => {
      const box = other.getBoundingClientRect();
      const overlap = [Math.min(right, box.right) - Math.max(left, box.left)];
      overlap.push(Math.min(bottom, box.bottom) - Math.max(top, box.top));
      return other !== panel && laidOut.includes(panel) && Math.min(...overlap) > 1;
    });
    const isOff = left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
    panel.style.pointerEvents = "auto";
    if (document.elementFromPoint((left + right) / 2, (top + bottom) / 2)?.id === "action") {
      return [`${nameOf(panel)} is behind the picture`];
    }
    const faults = covered.map((other) => `covers ${nameOf(other)}`).concat(isOff ? ["is off the screen"] : []);
    return faults.map((fault) => `${nameOf(panel)} ${fault}`);
  });
}

/** Checks what the page shows now on each screen. All of `wanted` must be visible. */
async function checkScreens(page, ...wanted) {
  const faults = [];
  for (const screen of [...SCREENS, PHONE_ON_ITS_SIDE]) {
    await page.setViewportSize(screen);
    await drawn(page);
    const found = [...(await layoutFaults(page)), ...(await page.evaluate(misplacedPanels, PANELS))];
    for (const selector of wanted) if (await page.locator(selector).first().isHidden()) found.push(`no ${selector}`);
    faults.push(...found.map((fault) => `${screen.width} px: ${fault}`));
  }
  assert.deepEqual(faults, []);
}

test("no word breaks and nothing overflows", async (t) => {
  const page = await openExport(t, "long.race");
  await pauseAt(page, 210);
  const withKeys = (keys, ...wanted) => {
    return async () => {
      for (const key of keys) await page.keyboard.press(key);
      await checkScreens(page, ...wanted).finally(async () => {
        for (const key of keys) await page.keyboard.press(key);
      });
    };
  };
  await t.test("in the race", withKeys([], "#speed", "#seek", ".standing .name", "#ticker .retired"));
  await t.test("in the charts and the log", withKeys(["c", "d"], "#curves", "#layers", "#seek"));
  await t.test("in the help", withKeys(["?"], "#keys"));
  await t.test("in the broadcast", withKeys(["o", "b", "o"], "#subject", "#ticker .retired", ".standing .name"));
});

test("no word breaks and nothing overflows in the result", async (t) => {
  const page = await openExport(t, "long.race");
  await page.keyboard.press("End");
  await shows(page, "#result .detail", /SIGSEGV|segmentation/i);
  await checkScreens(page, "#result .name", "#result .detail");
  await page.evaluate(() => (location.hash = "broadcast&view=overview"));
  await checkScreens(page, "#result .name");
});

test("no word breaks and nothing overflows while driving", async (t) => {
  const { page } = await openServed(
    t,
    "paddock 4 1 -d human,sharpy --car gt --model four-wheel --tyre-wear --boost --web",
    { settings: "manual" },
  );
  await checkScreens(page, "#advice", "#prompt", "#speed", "#gear");
  await page.keyboard.press("?");
  await checkScreens(page, "#driving-help");
});

test("on a phone the track has the whole width", async (t) => {
  const page = await openExport(t, "long.race", { viewport: SCREENS[0] });
  assert.ok((await page.evaluate(() => viewer.show.camera.window.width)) > 370);
});
