// What the tests and the benchmark share: the program in an empty folder, and Chromium.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const program = resolve(process.env.RACE ?? here("../../../target/debug/race"));
export const folder = mkdtempSync(join(tmpdir(), "race-viewer-"));
const options = { cwd: folder, env: { PATH: process.env.PATH, XDG_DATA_HOME: folder }, stdio: "pipe" };
const running = new Set();

process.on("exit", () => {
  running.forEach((child) => child.kill());
  rmSync(folder, { recursive: true, force: true });
});

export function launch() {
  const found = process.env.PATH.split(delimiter)
    .map((each) => join(each, "chromium"))
    .find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  if (!executablePath) throw new Error("this needs `chromium` on the PATH, or its path in CHROMIUM");
  const offline = ["background-networking", "component-update", "sync", "quic"].map((what) => `--disable-${what}`);
  return chromium.launch({ executablePath, args: [...offline, "--disable-gpu", "--no-first-run"] });
}

/** A promise of Chromium, which is closed after the tests of the calling file. */
export function browserForTests() {
  const browser = launch();
  after(async () => (await browser).close());
  return browser;
}

/** Runs `race` to its end, and gives what `--json` prints. */
export function race(words) {
  return JSON.parse(execFileSync(program, [...words.split(" "), "--json"], options));
}

/** Starts `race` with a viewer, and gives its address once that is printed. */
export async function serve(words, variables = {}) {
  const child = spawn(program, [...words.split(" "), "--json"], { ...options, env: { ...options.env, ...variables } });
  running.add(child);
  const printed = (stream, pattern) =>
    new Promise((succeed, fail) => {
      let text = "";
      stream.on("data", (more) => pattern.test((text += more)) && succeed(text.match(pattern)[0]));
      child.on("close", () => fail(new Error(`race ${words} ended: ${text}`)));
    });
  const result = printed(child.stdout, /^\{\n[^]*?\n\}/).then(JSON.parse);
  result.catch(() => {});
  return { address: await printed(child.stderr, /http:\S+\/(?=\n)/), result, child };
}

/** Builds `painter.so` in the folder. */
export function buildPainter(...flags) {
  const include = here("../../../driver-api/include");
  execFileSync("cc", ["-shared", "-fPIC", "-I", include, ...flags, here("painter.c"), "-o", "painter.so"], options);
}
