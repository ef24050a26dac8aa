// A class of students with long names, and their season files, for the tests of the site.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { folder, race } from "./harness.js";

/** @type {(path: string) => string} */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Builds `host/tests/fixtures/student.c` as `uploads/NAME.so`, once for all of these names.
 * @param {string[]} names
 * @param {string[]} macros such as `SPEED=14`
 */
export function upload(names, macros) {
  const [first, ...others] = names.map((name) => join(folder, "uploads", `${name}.so`));
  const flags = ["STUDENT=somebody", ...macros].map((macro) => `-D${macro}`);
  const [headers, source] = [here("../../../driver-api/include"), here("../../tests/fixtures/student.c")];
  mkdirSync(join(folder, "uploads"), { recursive: true });
  execFileSync("cc", ["-shared", "-fPIC", "-I", headers, ...flags, source, "-lm", "-o", first]);
  others.forEach((other) => copyFileSync(first, other));
}

/**
 * Writes `NAME.toml` and runs it into the folder `NAME`.
 * @param {string} name
 * @param {string} file
 * @param {string} [options]
 */
export function season(name, file, options = "") {
  writeFileSync(join(folder, `${name}.toml`), file);
  return race(`season ${name}.toml ${options}`.trim());
}

/** @type {(path: string) => string} */
export const addressOf = (path) => pathToFileURL(join(folder, path)).href;
