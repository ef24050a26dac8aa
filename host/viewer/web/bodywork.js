// Cars in 3D. Each is 1 long and 1 wide with its nose towards +x, and its height is in widths.

import { Finish, Mesh, circle } from "./mesh.js";

/** @import { Material } from "./mesh.js" */
/** @import { Point } from "./types.js" */

/**
 * A cut across a part: its x, half its width at the bottom and at the top, and those two heights.
 * @typedef {[number, number, number, number, number]} Cut
 * @typedef {object} Shape
 * @property {[Material, Cut[], number?][]} parts One with a third number is a pair, that far to each side.
 * @property {{x: number, y: number, radius: number, width: number}} wheel All but `x` are in widths.
 */

const [LIVERY, TRIM] = [{ finish: Finish.livery }, { finish: Finish.trim }];
const [CARBON, GLASS] = [{ colour: "#1c2027" }, { colour: "#1d2a3a" }];
const LAMP = { colour: "#ff2418", finish: Finish.lamp };

/** @type {Shape} */
// prettier-ignore
export const SINGLE_SEATER = {
  wheel: { x: 0.29, y: 0.4, radius: 0.165, width: 0.2 },
  parts: [
    [LIVERY, [[0.49, 0.04, 0.03, 0.08, 0.12], [0.25, 0.1, 0.07, 0.07, 0.24], [0.08, 0.15, 0.12, 0.04, 0.29], [-0.2, 0.15, 0.11, 0.04, 0.29], [-0.44, 0.07, 0.05, 0.08, 0.2]]],
    [LIVERY, [[0.1, 0.29, 0.27, 0.04, 0.2], [-0.08, 0.32, 0.27, 0.04, 0.22], [-0.24, 0.17, 0.13, 0.04, 0.14]]],
    [LIVERY, [[-0.05, 0.09, 0.04, 0.28, 0.46], [-0.14, 0.08, 0.025, 0.28, 0.43], [-0.38, 0.03, 0.01, 0.2, 0.26]]],
    [GLASS, [[0.13, 0.06, 0.05, 0.27, 0.28], [0.08, 0.1, 0.08, 0.28, 0.325], [-0.05, 0.1, 0.09, 0.28, 0.305]]],
    [TRIM, [[0.035, 0.04, 0.025, 0.3, 0.36], [0.01, 0.06, 0.04, 0.3, 0.4], [-0.03, 0.05, 0.03, 0.3, 0.385]]],
    [TRIM, [[0.5, 0.44, 0.44, 0.04, 0.05], [0.41, 0.46, 0.46, 0.05, 0.085]]],
    [LIVERY, [[-0.4, 0.33, 0.33, 0.39, 0.405], [-0.5, 0.33, 0.33, 0.42, 0.48]]],
    [TRIM, [[-0.39, 0.008, 0.008, 0.28, 0.45], [-0.505, 0.008, 0.008, 0.24, 0.5]], 0.335],
    [CARBON, [[-0.42, 0.012, 0.012, 0.18, 0.4], [-0.46, 0.012, 0.012, 0.18, 0.42]]],
    [CARBON, [[0.305, 0.34, 0.34, 0.15, 0.17], [0.275, 0.34, 0.34, 0.15, 0.17]]],
    [CARBON, [[-0.27, 0.34, 0.34, 0.14, 0.17], [-0.31, 0.34, 0.34, 0.14, 0.17]]],
    [LAMP, [[-0.44, 0.05, 0.05, 0.1, 0.19], [-0.465, 0.05, 0.05, 0.1, 0.19]]],
  ],
};

/** @type {Shape} */
// prettier-ignore
export const SALOON = {
  wheel: { x: 0.3, y: 0.44, radius: 0.17, width: 0.15 },
  parts: [
    [LIVERY, [[0.5, 0.38, 0.33, 0.09, 0.24], [0.43, 0.47, 0.42, 0.07, 0.33], [0.2, 0.48, 0.45, 0.07, 0.41], [-0.36, 0.48, 0.45, 0.07, 0.43], [-0.5, 0.44, 0.42, 0.13, 0.41]]],
    [GLASS, [[0.22, 0.41, 0.41, 0.39, 0.4], [0.05, 0.43, 0.33, 0.4, 0.62], [-0.19, 0.43, 0.33, 0.4, 0.62], [-0.39, 0.4, 0.4, 0.41, 0.425]]],
    [LIVERY, [[0.055, 0.335, 0.3, 0.615, 0.635], [-0.195, 0.335, 0.3, 0.615, 0.635]]],
    [TRIM, [[0.055, 0.04, 0.04, 0.63, 0.642], [-0.195, 0.04, 0.04, 0.63, 0.642]], 0.08],
    [TRIM, [[0.5, 0.04, 0.04, 0.23, 0.248], [0.43, 0.04, 0.04, 0.32, 0.338], [0.21, 0.04, 0.04, 0.4, 0.416]], 0.08],
    [CARBON, [[-0.44, 0.44, 0.44, 0.51, 0.525], [-0.505, 0.44, 0.44, 0.53, 0.55]]],
    [CARBON, [[-0.45, 0.01, 0.01, 0.41, 0.52], [-0.48, 0.01, 0.01, 0.41, 0.52]], 0.25],
    [CARBON, [[-0.48, 0.4, 0.4, 0.1, 0.19], [-0.505, 0.4, 0.4, 0.12, 0.19]]],
    [{ colour: "#fff6d8" }, [[0.503, 0.07, 0.07, 0.18, 0.235], [0.47, 0.08, 0.08, 0.18, 0.285]], 0.27],
    [LAMP, [[-0.49, 0.11, 0.11, 0.3, 0.37], [-0.505, 0.11, 0.11, 0.3, 0.37]], 0.29],
  ],
};

/** @param {Shape} shape */
export function buildBody({ parts }) {
  const mesh = new Mesh();
  for (const [material, cuts, aside] of parts) {
    for (const y of aside ? [aside, -aside] : [0]) {
      mesh.solid(
        material,
        cuts.map(([x, low, high, bottom, top]) => [
          [x, y - low, bottom],
          [x, y + low, bottom],
          [x, y + high, top],
          [x, y - high, top],
        ]),
      );
    }
  }
  return mesh;
}

/** A wheel of radius 1 and width 1, about the y axis. */
export function buildWheel() {
  const mesh = new Mesh();
  /** @type {(radius: number, y: number) => Point[]} */
  const ring = (radius, y) => circle(14).map(([cos, sin]) => [radius * cos, y, radius * sin]);
  mesh.solid({ colour: "#17191d" }, [ring(0.88, -0.5), ring(1, -0.35), ring(1, 0.35), ring(0.88, 0.5)]);
  for (const y of [-0.53, 0.53]) mesh.face({ colour: "#8b939e" }, ring(0.55, y));
  return mesh;
}

/** The shadow on the ground. */
export function buildShadow() {
  const mesh = new Mesh();
  const rounded = (/** @type {number} */ share) => 0.54 * Math.sign(share) * Math.abs(share) ** 0.4;
  mesh.face(
    { finish: Finish.shadow },
    circle(16).map(([cos, sin]) => [rounded(cos), rounded(sin), 0.02]),
  );
  return mesh;
}
