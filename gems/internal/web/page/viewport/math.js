// Vectors and quaternions, as plain arrays.

/** @import { Vec3, Vec4 } from "../protocol.js" */

/** @type {Vec4} */
export const noRotation = [0, 0, 0, 1];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vec3, s: number) => Vec3} */
export const scale = (a, s) => [a[0] * s, a[1] * s, a[2] * s];

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vec3) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vec3) => Vec3} */
export const normalize = (a) => scale(a, 1 / length(a));

/** @type {(axis: Vec3, radians: number) => Vec4} */
export const axisAngle = (axis, radians) => [...scale(axis, Math.sin(radians / 2)), Math.cos(radians / 2)];

/** @type {(a: Vec4, b: Vec4) => Vec4} the rotation b, and then a */
export function compose([ax, ay, az, aw], [bx, by, bz, bw]) {
  return [aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx, aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz];
}

/** @type {(ray: {origin: Vec3, direction: Vec3}, through: Vec3, normal: Vec3) => Vec3 | undefined} */
export function meetPlane({ origin, direction }, through, normal) {
  const along = dot(sub(through, origin), normal) / dot(direction, normal);
  return along > 0 && Number.isFinite(along) ? add(origin, scale(direction, along)) : undefined;
}

/** @type {(q: Vec4) => Vec4} */
export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

/** @type {(q: Vec4, v: Vec3) => Vec3} */
export function rotate([x, y, z, w], v) {
  const twice = scale(cross([x, y, z], v), 2);
  return add(add(v, scale(twice, w)), cross([x, y, z], twice));
}

/**
 * Returns how far a point on the screen is from a segment.
 * @param {{x: number, y: number}} p
 * @param {{x: number, y: number}} a
 * @param {{x: number, y: number}} b
 */
export function distanceToSegment(p, a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const t = Math.max(0, Math.min(1, ((p.x - a.x) * dx + (p.y - a.y) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(p.x - a.x - t * dx, p.y - a.y - t * dy);
}
