// What the tests and the benchmark share: the program in an empty folder, and Chromium.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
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

/** The path of a browser: that in a variable of the environment, or else its own on the PATH. */
export function findBrowser(name, variable) {
  const onPath = process.env.PATH.split(delimiter).map((each) => join(each, name));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`this needs \`${name}\` on the PATH, or its path in ${variable}`);
  return path;
}

export function launch() {
  const executablePath = findBrowser("chromium", "CHROMIUM");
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
  return JSON.parse(execFileSync(program, [...words.split(" "), "--json"], { ...options, maxBuffer: Infinity }));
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

/** Writes a replay as a page, and gives that page's address. */
export function exported(replay) {
  const page = join(folder, `${replay}.html`);
  if (!existsSync(page)) race(`replay ${replay} --html ${replay}.html`);
  return pathToFileURL(page).href;
}

/** The rows of a file of telemetry in the folder. */
export function telemetry(file) {
  const [names, ...rows] = readFileSync(join(folder, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, Number(row[at])])));
}

/** Builds `painter.c` as a library in the folder. */
export function buildPainter(library, ...flags) {
  const include = here("../../../driver-api/include");
  mkdirSync(dirname(join(folder, library)), { recursive: true });
  execFileSync("cc", ["-shared", "-fPIC", "-g", "-I", include, ...flags, here("painter.c"), "-o", library], options);
}
