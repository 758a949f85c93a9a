// The gizmo that moves: an arrow for each axis, a square for each plane, and a disc for the grid's plane.

import { arms, disc, polyline, roundTo } from "./gizmo.js";
import { add, cross, dot, meetPlane, scale, sub } from "./math.js";

/** @import { Vec3 } from "../protocol.js" */
/** @import { Point } from "./camera.js" */
/** @import { Frame, Handle } from "./gizmo.js" */

/** Where a square's sides are, in arms. */
const [inner, outer] = [0.3, 0.55];

/** @type {(frame: Frame, world: Frame) => Handle[]} */
export function moveHandles(frame, world) {
  const others = (/** @type {number} */ axis) => [0, 1, 2].filter((other) => other !== axis);
  return [
    ...frame.axes.flatMap((_, axis) => square(frame, axis, others(axis))),
    ...arms(frame, "M2 0l-14 5.5v-11z", (axis) => slide(frame, [axis])),
    disc(frame, slide(world, others(frame.camera.gridAxis))),
  ];
}

/** @type {(frame: Frame, normal: number, free: number[]) => Handle[]} */
function square(frame, normal, free) {
  if (Math.abs(dot(frame.axes[normal].direction, frame.sight)) < 0.25) return [];
  const [u, v] = free.map((axis) => frame.axes[axis].direction);
  const corners = [[inner, inner], [outer, inner], [outer, outer], [inner, outer], [inner, inner]].map(([a, b]) => frame.at(add(scale(u, a), scale(v, b))));
  const side = (/** @type {Point} */ p, /** @type {number} */ i) =>
    Math.sign((corners[i + 1].x - corners[i].x) * (p.y - corners[i].y) - (corners[i + 1].y - corners[i].y) * (p.x - corners[i].x));
  return [{
    name: free.map((axis) => frame.axes[axis].name).join(""),
    grab: slide(frame, free),
    miss: (pointer) => ([1, 2, 3].every((i) => side(pointer, i) === side(pointer, 0)) ? 3 : Infinity), // an arrow across it wins
    draw(pen, hot) {
      const { color } = frame.axes[normal];
      pen.fillStyle = hot ? "#fff8" : `${color}44`;
      pen.strokeStyle = hot ? "#fff" : color;
      pen.lineWidth = 1;
      pen.fill(polyline(corners));
      pen.stroke(polyline(corners));
    },
  }];
}

/**
 * Drags along one of the frame's axes, or in the plane of two. Along the world's axes, snapping
 * puts the origin on the grid. Along an entity's own, it makes the distance a number of steps.
 * @type {(frame: Frame, free: number[]) => Handle["grab"]}
 */
function slide({ camera, origin, axes, sight, pixel, local }, free) {
  const [u, v] = free.map((axis) => axes[axis].direction);
  const normal = cross(u, v ?? cross(sight, u));
  const fine = 10 ** Math.floor(Math.log10(pixel)); // no more digits than the pointer can mean
  return (from) => (to, step) => {
    const [start, end] = [from, to].map((point) => meetPlane(camera.ray(point), origin, normal));
    if (!start || !end) return undefined;
    /** @type {{by: Vec3, grid: Vec3}} */
    const args = { by: [0, 0, 0], grid: [0, 0, 0] };
    /** @type {Vec3} */
    let by = [0, 0, 0];
    for (const axis of free) {
      const distance = dot(sub(end, start), axes[axis].direction);
      args.grid[axis] = local ? 0 : step;
      args.by[axis] = args.grid[axis] ? roundTo(origin[axis] + distance, step) - origin[axis] : roundTo(distance, step || fine);
      by = add(by, scale(axes[axis].direction, args.by[axis]));
    }
    return { motion: { by }, args: { ...args, local }, text: `${free.map((axis) => `${axes[axis].name} ${Number(args.by[axis].toFixed(4))}`).join("  ")} m` };
  };
}
