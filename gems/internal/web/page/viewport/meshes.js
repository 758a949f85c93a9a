// The shapes, each filling a cube of side 1. A vertex is a position, a normal,
// and 1 or -1 if it is on a capsule's upper or lower cap, which must stay round.

/** @import { Figure } from "../protocol.js" */

/** @typedef {number[]} Vertex */

const sides = 24;
const rings = 6; // of a hemisphere

/** @type {<T>(n: number, make: (i: number) => T[]) => T[]} */
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i)).flat();

/**
 * Turns a profile about the Z axis. Each of its points is a radius, a height, the same two of the normal, and a cap.
 * @param {number[][]} profile from the bottom to the top
 */
function lathe(profile) {
  /** @type {(side: number, point: number) => Vertex} */
  const vertex = (side, point) => {
    const [r, z, normalR, normalZ, cap] = profile[point];
    const [cos, sin] = [Math.cos((2 * Math.PI * side) / sides), Math.sin((2 * Math.PI * side) / sides)];
    return [r * cos, r * sin, z, normalR * cos, normalR * sin, normalZ, cap];
  };
  return times(profile.length - 1, (p) => times(sides, (s) => quad(vertex(s, p), vertex(s + 1, p), vertex(s + 1, p + 1), vertex(s, p + 1))));
}

/** @type {(a: Vertex, b: Vertex, c: Vertex, d: Vertex) => Vertex[]} */
const quad = (a, b, c, d) => [a, b, c, a, c, d];

/** @param {number} cap 1 for a capsule, 0 for a sphere */
function ball(cap) {
  return lathe([-1, 1].flatMap((half) => times(rings + 1, (i) => {
    const angle = (Math.PI / 2) * (i / rings + Math.min(half, 0));
    return [[Math.cos(angle) / 2, Math.sin(angle) / 2, Math.cos(angle), Math.sin(angle), half * cap]];
  })));
}

/**
 * Returns a vertex whose coordinates are given starting from another axis.
 * @type {(axis: number, position: number[], normal?: number[]) => Vertex}
 */
const turned = (axis, position, normal = [0, 0, 0]) => [position, normal].flatMap((v) => times(3, (i) => [v[(i + axis) % 3]])).concat(0);

const square = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

const box = times(3, (axis) => [-1, 1].flatMap((side) => {
  const [a, b, c, d] = square.map(([u, v]) => turned(axis, [u * side, v, side / 2], [0, 0, side]));
  return quad(a, b, c, d);
}));

/**
 * Returns the segments of part of a circle of diameter 1.
 * @param {(u: number, v: number) => number[]} position
 */
function arc(position, cap = 0, turns = 1) {
  const steps = 48 * turns;
  const point = (/** @type {number} */ i) => {
    const angle = (2 * Math.PI * turns * i) / steps;
    return [...position(Math.cos(angle) / 2, Math.sin(angle) / 2), 0, 0, 0, cap];
  };
  return times(steps, (i) => [point(i), point(i + 1)]);
}

/** @type {(z: number, cap: number) => Vertex[]} */
const struts = (z, cap) => [[0.5, 0], [-0.5, 0], [0, 0.5], [0, -0.5]].flatMap((at) => [-1, 1].map((end) => [...at, end * z, 0, 0, 0, end * cap]));

/** @type {Record<string, Vertex[]>} triangles */
export const solids = {
  box,
  sphere: ball(0),
  capsule: ball(1),
  cylinder: lathe([[0, -0.5, 0, -1, 0], [0.5, -0.5, 0, -1, 0], [0.5, -0.5, 1, 0, 0], [0.5, 0.5, 1, 0, 0], [0.5, 0.5, 0, 1, 0], [0, 0.5, 0, 1, 0]]),
};

/** @type {Record<string, Vertex[]>} pairs of ends */
export const outlines = {
  line: [turned(0, [0, 0, 0]), turned(0, [1, 1, 1])],
  box: times(3, (axis) => square.flatMap(([u, v]) => [turned(axis, [u, v, -0.5]), turned(axis, [u, v, 0.5])])),
  image: square.flatMap((corner, i) => [corner, square[(i + 1) % 4]].map(([u, v]) => turned(0, [u, v, 0]))),
  sphere: [...arc((u, v) => [u, v, 0]), ...arc((u, v) => [u, 0, v]), ...arc((u, v) => [0, u, v])],
  capsule: [-1, 1].flatMap((end) => [
    ...arc((u, v) => [u, v, 0], end), ...arc((u, v) => [u, 0, v * end], end, 0.5), ...arc((u, v) => [0, u, v * end], end, 0.5),
  ]).concat(struts(0, 1)),
  cylinder: [...arc((u, v) => [u, v, -0.5]), ...arc((u, v) => [u, v, 0.5]), ...struts(0.5, 0)],
};

/** @type {Vertex[]} */
export const point = [turned(0, [0, 0, 0])];

/** @param {Figure} figure */
export const isSolid = (figure) => Boolean(figure.filled) && (figure.kind in solids || figure.kind === "image");
