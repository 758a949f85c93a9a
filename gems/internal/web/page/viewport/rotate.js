// The gizmo that rotates: a ring about each axis.

import { armPixels, polyline, roundTo } from "./gizmo.js";
import { add, axisAngle, cross, distanceToSegment, dot, meetPlane, normalize, scale, sub } from "./math.js";

/** @import { Point } from "./camera.js" */
/** @import { Frame, Handle } from "./gizmo.js" */

const segments = 64;
const fineDegrees = 0.1;
/** A ring that faces the camera less than this is too thin for the pointer to follow round. */
const edgeOn = 0.25;

/** @type {(frame: Frame) => Handle[]} */
export function rotateHandles(frame) {
  return frame.axes.map(({ name, color }, axis) => {
    const [u, v] = [1, 2].map((i) => frame.axes[(axis + i) % 3].direction);
    const spoke = (/** @type {number} */ i) => add(scale(u, Math.cos((2 * Math.PI * i) / segments)), scale(v, Math.sin((2 * Math.PI * i) / segments)));
    const pieces = Array.from({ length: segments }, (_, i) => ({ ends: [frame.at(spoke(i)), frame.at(spoke(i + 1))], behind: dot(spoke(i + 0.5), frame.sight) > 0.1 }));
    return {
      name,
      grab: (from) => twist(frame, axis, from),
      // Where rings cross, the near half wins.
      miss: (pointer) => Math.min(...pieces.map(({ ends: [a, b], behind }) => distanceToSegment(pointer, a, b) + (behind ? 3 : 0))),
      draw(pen, hot) {
        for (const far of [true, false]) {
          const path = new Path2D();
          for (const { ends, behind } of pieces) if (behind === far) path.addPath(polyline(ends));
          pen.strokeStyle = `${hot ? "#ffffff" : color}${far ? "55" : "ff"}`;
          pen.lineWidth = far ? 1.5 : 2.5;
          pen.stroke(path);
        }
      },
    };
  });
}

/** @type {(frame: Frame, axis: number, from: Point) => ReturnType<Handle["grab"]>} */
function twist(frame, axis, from) {
  const { camera, origin, sight, local } = frame;
  const { name, direction, unit } = frame.axes[axis];
  let angle = 0;

  /** @type {(to: Point) => number} the angle that the pointer has gone round, through any number of turns */
  function around(to) {
    const [a, b] = [from, to].map((point) => meetPlane(camera.ray(point), origin, direction)).map((hit) => hit && sub(hit, origin));
    if (!a || !b) return angle;
    const within = Math.atan2(dot(cross(a, b), direction), dot(a, b));
    return within + 2 * Math.PI * Math.round((angle - within) / (2 * Math.PI));
  }
  /** @type {(to: Point) => number} the angle by which the ring's near side has been pushed along */
  function along(to) {
    const tangent = normalize(cross(sight, direction));
    return ((to.x - from.x) * dot(tangent, camera.right) - (to.y - from.y) * dot(tangent, camera.up)) / armPixels;
  }

  return (to, step) => {
    angle = Math.abs(dot(direction, sight)) < edgeOn ? along(to) : around(to);
    const degrees = roundTo((angle * 180) / Math.PI, step || fineDegrees);
    return { motion: { turn: axisAngle(direction, (degrees * Math.PI) / 180) }, args: { axis: unit, degrees, local }, text: `${name} ${degrees}°` };
  };
}
