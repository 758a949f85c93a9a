// What is drawn flat over the scene: labels, the compass, and the marks of a gesture.

import { axes } from "./gizmo.js";
import { dot } from "./math.js";

/** @import { Figure } from "../protocol.js" */
/** @import { Camera, Point } from "./camera.js" */

/** One label is drawn in each cell of the screen, so that a crowd stays legible and cheap. */
const cell = { width: 56, height: 16 };
const longestLabel = 60;

/** @type {(pen: CanvasRenderingContext2D, camera: Camera, labels: Iterable<Figure[]>) => void} */
export function drawLabels(pen, camera, labels) {
  const taken = new Set();
  pen.font = "600 12px Inter, system-ui, sans-serif";
  pen.textAlign = "center";
  pen.textBaseline = "bottom";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = "#14161ccc";
  for (const figures of labels) {
    for (const { position, text = "", color } of figures) {
      const at = camera.project(position);
      if (!at || at.x < 0 || at.y < 0 || at.x > camera.width || at.y > camera.height) continue;
      const place = `${Math.floor(at.x / cell.width)} ${Math.floor(at.y / cell.height)}`;
      if (taken.has(place)) continue;
      taken.add(place);
      pen.fillStyle = `color(srgb ${color[0]} ${color[1]} ${color[2]} / ${color[3]})`;
      pen.strokeText(text.slice(0, longestLabel), at.x, at.y - 6);
      pen.fillText(text.slice(0, longestLabel), at.x, at.y - 6);
    }
  }
}

/** @type {(pen: CanvasRenderingContext2D, box: DOMRect) => void} */
export function drawBox(pen, { x, y, width, height }) {
  pen.fillStyle = "#5aa2ff22";
  pen.strokeStyle = "#5aa2ff";
  pen.lineWidth = 1;
  pen.fillRect(x, y, width, height);
  pen.strokeRect(x, y, width, height);
}

/** @type {(pen: CanvasRenderingContext2D, at: Point) => void} */
export function drawCross(pen, { x, y }) {
  pen.strokeStyle = "#fff";
  pen.lineWidth = 1.5;
  pen.stroke(new Path2D(`M${x - 10} ${y}h20M${x} ${y - 10}v20`));
}

/**
 * Writes what a gesture has done so far, below a point.
 * @type {(pen: CanvasRenderingContext2D, at: Point, text: string) => void}
 */
export function drawReadout(pen, { x, y }, text) {
  pen.font = "600 12px Inter, system-ui, sans-serif";
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  const width = pen.measureText(text).width + 16;
  pen.fillStyle = "#0f1115dd";
  pen.beginPath();
  pen.roundRect(x - width / 2, y + 22, width, 22, 5);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fillText(text, x, y + 33.5);
}

/** @type {(pen: CanvasRenderingContext2D, camera: Camera) => void} */
export function drawCompass(pen, camera) {
  const [x, y, arm] = [camera.width - 48, 52, 28];
  pen.font = "700 10px Inter, system-ui, sans-serif";
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineWidth = 2;
  for (const { name, direction, color } of axes.toSorted((a, b) => dot(b.direction, camera.forward) - dot(a.direction, camera.forward))) {
    const [tipX, tipY] = [x + arm * dot(direction, camera.right), y - arm * dot(direction, camera.up)];
    pen.strokeStyle = pen.fillStyle = color;
    pen.globalCompositeOperation = "destination-over"; // under the letters
    pen.stroke(new Path2D(`M${x} ${y}L${tipX} ${tipY}`));
    pen.globalCompositeOperation = "source-over";
    pen.beginPath();
    pen.arc(tipX, tipY, 8, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = "#14161c";
    pen.fillText(name, tipX, tipY + 0.5);
  }
}
