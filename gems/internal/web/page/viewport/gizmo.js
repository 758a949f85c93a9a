// What the three gizmos have in common. Each is drawn flat over the scene, at one size on the screen.

import { add, distanceToSegment, dot, normalize, rotate, scale } from "./math.js";

/** @import { Vec3, Vec4 } from "../protocol.js" */
/** @import { Camera, Point } from "./camera.js" */

/**
 * A change of pose about the gizmo's origin, in the world.
 * @typedef {{by?: Vec3, turn?: Vec4, factor?: number}} Motion
 */
/**
 * What a drag has done so far: the motion to show, the command's arguments, and words for the user.
 * @typedef {{motion: Motion, args: object, text: string}} Outcome
 */
/**
 * @typedef {object} Handle
 * @property {string} name
 * @property {(pointer: Point) => number} miss how many pixels a point is from it
 * @property {(pen: CanvasRenderingContext2D, hot: boolean) => void} draw
 * @property {(from: Point) => (to: Point, step: number) => Outcome | undefined} grab begins a drag; a step of 0 means no snapping
 */

/** @type {{name: string, direction: Vec3, color: string}[]} */
export const axes = [
  { name: "X", direction: [1, 0, 0], color: "#f0616b" },
  { name: "Y", direction: [0, 1, 0], color: "#7acc6b" },
  { name: "Z", direction: [0, 0, 1], color: "#5aa2ff" },
];

export const armPixels = 84;
export const discPixels = 9;
const tolerance = 8;

/**
 * Lays out a gizmo, unless it is behind the camera.
 * @param {Camera} camera
 * @param {Vec3} origin
 * @param {Vec4} [rotation] of its axes, if they are not the world's
 */
export function gizmoFrame(camera, origin, rotation) {
  const centre = camera.project(origin);
  if (!centre) return undefined;
  const pixel = camera.pixelSize(centre.depth);
  return {
    camera, origin, centre, pixel,
    local: rotation !== undefined,
    /** The direction in which the camera sees the origin. */
    sight: normalize(camera.ray(centre).direction),
    axes: axes.map((axis) => ({ ...axis, unit: axis.direction, direction: rotation ? rotate(rotation, axis.direction) : axis.direction })),
    /** @type {(offset: Vec3) => Point} takes an offset from the origin, in arms */
    at: (offset) => camera.project(add(origin, scale(offset, armPixels * pixel))) ?? centre,
  };
}

/** @typedef {NonNullable<ReturnType<typeof gizmoFrame>>} Frame */

/** @type {(a: Point, b: Point) => number} */
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(value: number, step: number) => number} */
export const roundTo = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));

/**
 * Returns a handle along each axis that does not point at the camera.
 * @param {Frame} frame
 * @param {string} head the path of its end, about the tip
 * @param {(axis: number, tip: Point) => Handle["grab"]} grab
 * @returns {Handle[]}
 */
export function arms(frame, head, grab) {
  const { centre } = frame;
  return frame.axes.flatMap(({ name, direction, color }, axis) => {
    const tip = frame.at(direction);
    if (Math.abs(dot(direction, frame.sight)) > 0.975) return [];
    return {
      name, grab: grab(axis, tip),
      miss: (pointer) => distanceToSegment(pointer, centre, tip),
      draw(pen, hot) {
        pen.save();
        pen.translate(tip.x, tip.y);
        pen.rotate(Math.atan2(tip.y - centre.y, tip.x - centre.x));
        pen.fillStyle = hot ? "#fff" : color;
        pen.fillRect(discPixels - apart(tip, centre), -1.25, apart(tip, centre) - discPixels - 4, 2.5);
        pen.fill(new Path2D(head));
        pen.restore();
      },
    };
  });
}

/** @type {(frame: Frame, grab: Handle["grab"]) => Handle} */
export function disc({ centre }, grab) {
  return {
    name: "centre", grab,
    miss: (pointer) => (apart(pointer, centre) <= discPixels + 2 ? -1 : Infinity),
    draw(pen, hot) {
      pen.beginPath();
      pen.arc(centre.x, centre.y, discPixels, 0, 2 * Math.PI);
      pen.fillStyle = hot ? "#fff8" : "#fff2";
      pen.strokeStyle = "#fffc";
      pen.lineWidth = 1.5;
      pen.fill();
      pen.stroke();
    },
  };
}

/** @param {Point[]} points */
export const polyline = (points) => new Path2D(`M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`);

/** @type {(handles: Handle[], pointer: Point) => Handle | undefined} */
export function handleAt(handles, pointer) {
  const misses = handles.map((handle) => handle.miss(pointer));
  const least = Math.min(...misses);
  return least < tolerance ? handles[misses.indexOf(least)] : undefined;
}
