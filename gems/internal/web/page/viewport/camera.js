// A camera that orbits a point, with Z up, or looks at it along an axis with no perspective.

import { add, cross, dot, scale, sub } from "./math.js";

/** @import { Vec3 } from "../protocol.js" */

/** @typedef {{x: number, y: number}} Point in CSS pixels, from the viewport's top left */
/** @typedef {{origin: Vec3, direction: Vec3}} Ray */

const tanHalfAngle = Math.tan((22.5 * Math.PI) / 180);
const radiansPerPixel = 0.006;
const nearestFrame = 7;

/** @type {Record<string, {forward: Vec3, right: Vec3, axis: number}>} */
const flatViews = {
  top: { forward: [0, 0, -1], right: [1, 0, 0], axis: 2 },
  front: { forward: [0, 1, 0], right: [1, 0, 0], axis: 1 },
  side: { forward: [-1, 0, 0], right: [0, 1, 0], axis: 0 },
};

export class Camera {
  /** @type {Vec3} */ target = [0, 0, 0];
  /** @type {Vec3} */ eye = [0, 0, 0];
  /** @type {Vec3} */ forward = [0, 1, 0];
  /** @type {Vec3} */ right = [1, 0, 0];
  /** @type {Vec3} */ up = [0, 0, 1];
  distance = 20;
  yaw = 0.3;
  pitch = 0.58;
  width = 1;
  height = 1;
  /** @type {(typeof flatViews)[string] | undefined} set while there is no perspective */
  flat;

  constructor() {
    this.#settle();
  }

  get near() {
    return this.distance / 200;
  }

  /** The axis that the grid is across. */
  get gridAxis() {
    return this.flat?.axis ?? 2;
  }

  /** How far the eye is from the target. Without perspective it stands well back, so as to have the whole level before it. */
  get #standOff() {
    return this.flat ? 2000 + 20 * this.distance : this.distance;
  }

  /** @param {string} view the name of a flat one, or any other for perspective */
  look(view) {
    this.flat = flatViews[view];
    this.#settle();
  }

  #settle() {
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    this.forward = this.flat?.forward ?? [-sin * Math.cos(this.pitch), cos * Math.cos(this.pitch), -Math.sin(this.pitch)];
    this.right = this.flat?.right ?? [cos, sin, 0];
    this.up = cross(this.right, this.forward);
    this.eye = sub(this.target, scale(this.forward, this.#standOff));
  }

  /** @type {(dx: number, dy: number) => void} */
  orbit(dx, dy) {
    this.yaw -= dx * radiansPerPixel;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + dy * radiansPerPixel));
    this.#settle();
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    const pixel = this.pixelSize(this.distance);
    this.target = add(this.target, add(scale(this.right, -dx * pixel), scale(this.up, dy * pixel)));
    this.#settle();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = Math.max(0.05, Math.min(1e6, this.distance * factor));
    this.#settle();
  }

  /** @param {{min: Vec3, max: Vec3}} box which is to fill the view */
  frame({ min, max }) {
    this.target = scale(add(min, max), 0.5);
    const corners = [min[0], max[0]].flatMap((x) => [min[1], max[1]].flatMap((y) => [min[2], max[2]].map((z) => sub([x, y, z], this.target))));
    this.distance = Math.max(nearestFrame, ...corners.map((corner) => {
      const across = Math.max((Math.abs(dot(corner, this.right)) * this.height) / this.width, Math.abs(dot(corner, this.up)));
      return this.flat ? (1.2 * across) / tanHalfAngle : across / tanHalfAngle - dot(corner, this.forward);
    }));
    this.#settle();
  }

  /**
   * Returns how long a pixel is in the world.
   * @param {number} depth
   */
  pixelSize(depth) {
    return (2 * tanHalfAngle * (this.flat ? this.distance : depth)) / this.height;
  }

  /**
   * Returns where a position is on the screen, or undefined if it is behind the camera.
   * @param {Vec3} position
   */
  project(position) {
    const offset = sub(position, this.eye);
    const depth = dot(offset, this.forward);
    if (depth < this.near) return undefined;
    const pixel = this.pixelSize(depth);
    return { x: this.width / 2 + dot(offset, this.right) / pixel, y: this.height / 2 - dot(offset, this.up) / pixel, depth };
  }

  /** @type {(point: Point) => Ray} */
  ray({ x, y }) {
    const pixel = this.pixelSize(1);
    const across = add(scale(this.right, (x - this.width / 2) * pixel), scale(this.up, (this.height / 2 - y) * pixel));
    if (this.flat) return { origin: add(this.eye, across), direction: this.forward };
    return { origin: this.eye, direction: add(this.forward, across) };
  }

  /** Returns the matrix, by columns, from the world to clip space. With perspective, it has no far plane. */
  matrix() {
    const x = scale(this.right, this.height / this.width / tanHalfAngle);
    const y = scale(this.up, 1 / tanHalfAngle);
    const w = this.forward;
    const depth = -dot(w, this.eye);
    if (this.flat) {
      const z = scale(w, this.distance / this.#standOff);
      return [0, 1, 2].flatMap((i) => [x[i], y[i], z[i], 0]).concat(...[x, y, z].map((row) => -dot(row, this.target)), this.distance);
    }
    return [0, 1, 2].flatMap((i) => [x[i], y[i], w[i], w[i]]).concat(-dot(x, this.eye), -dot(y, this.eye), depth - 2 * this.near, depth);
  }
}
