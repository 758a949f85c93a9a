// The gizmo that scales. A transform has one scale for all its axes, so every handle changes that.

import { apart, armPixels, arms, disc, roundTo } from "./gizmo.js";

/** @import { Point } from "./camera.js" */
/** @import { Frame, Handle, Outcome } from "./gizmo.js" */

const fineFactor = 0.01;

/** @type {(ratio: number, step: number) => Outcome} */
function scaled(ratio, step) {
  const factor = Math.max(Math.min(step || fineFactor, 1), Number((1 + roundTo(ratio - 1, step || fineFactor)).toPrecision(12)));
  return { motion: { factor }, args: { factor }, text: `× ${factor}` };
}

/** @type {(frame: Frame) => Handle[]} */
export function scaleHandles(frame) {
  const { centre } = frame;
  return [
    // Dragging an arm out by its own length doubles the size.
    ...arms(frame, "M-5 -5h10v10h-10z", (_, tip) => (from) => (/** @type {Point} */ to, /** @type {number} */ step) =>
      scaled(1 + ((to.x - from.x) * (tip.x - centre.x) + (to.y - from.y) * (tip.y - centre.y)) / apart(tip, centre) ** 2, step)),
    disc(frame, (from) => (to, step) => scaled(2 ** ((to.x - from.x + from.y - to.y) / armPixels), step)),
  ];
}
