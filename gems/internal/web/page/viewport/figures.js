// What stands for an entity in the viewport, and where.

import { state } from "../store.js";
import { add, distanceToSegment, inverse, length, noRotation, rotate, scale, sub } from "./math.js";
import { isSolid, outlines } from "./meshes.js";

/** @import { Entity, Figure, Vec3, Vec4 } from "../protocol.js" */
/** @import { Camera, Point, Ray } from "./camera.js" */

/** @type {Vec4} */
const markerColor = [0.55, 0.6, 0.71, 1];
/** How many pixels a click may miss a marker or a line by. */
const tolerance = 8;
/** How much nearer each step of its order makes an image, so that a click picks the one in front. */
const orderDepth = 1e-5;

/**
 * Returns what an entity draws, with a marker if none of that is solid enough to click on.
 * In a running world, a part of something solid gets none, since that would hide it.
 * Nor does the root of the level being edited, which would hide what stands at the origin.
 * @param {Entity} entity
 * @returns {Figure[]}
 */
export function figuresOf({ figures = [], position, parent = "", missing }) {
  if (missing) return [];
  const isPart = state.status.mode !== "edit" && state.entities.get(parent)?.figures?.some(isSolid);
  const isLevel = state.status.mode === "edit" && !parent && state.children.get("")?.size === 1;
  return isPart || isLevel || figures.some(isSolid) ? figures : [...figures, { kind: "marker", position, color: markerColor }];
}

/**
 * Returns what stands around a prefab that is edited in place, in a grey that sets it back.
 * @returns {Figure[]}
 */
export function surroundings() {
  return state.surroundings.filter(({ kind }) => kind !== "label").map((figure) => ({ ...figure, color: [0.3, 0.33, 0.4, Math.min(figure.color[3], 0.5)] }));
}

/**
 * Leaves out the few entities, such as a sun, that are far from all the rest.
 * @param {Entity[]} entities
 */
export function withoutStrays(entities) {
  const quantile = (/** @type {number[]} */ values, /** @type {number} */ q) => Float64Array.from(values).sort()[Math.floor(q * values.length)];
  const centre = /** @type {Vec3} */ ([0, 1, 2].map((i) => quantile(entities.map((entity) => entity.position[i]), 0.5)));
  const distances = entities.map((entity) => length(sub(entity.position, centre)));
  const reach = 4 * quantile(distances, 0.9) || Infinity;
  return entities.filter((_, i) => distances[i] <= reach);
}

/**
 * Returns a box around all that the entities draw.
 * @param {Iterable<Entity>} entities
 */
export function boundsOf(entities) {
  /** @type {{min: Vec3, max: Vec3}} */
  const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (const entity of entities) {
    for (const { kind, position, rotation = noRotation, size = [0, 0, 0] } of figuresOf(entity)) {
      const edges = [rotate(rotation, [size[0], 0, 0]), rotate(rotation, [0, size[1], 0]), rotate(rotation, [0, 0, size[2]])];
      for (let i = 0; i < 3; i++) {
        const half = edges.reduce((sum, edge) => sum + Math.abs(edge[i]) / 2, 0);
        const centre = position[i] + (kind === "line" ? size[i] / 2 : 0);
        box.min[i] = Math.min(box.min[i], centre - half);
        box.max[i] = Math.max(box.max[i], centre + half);
      }
    }
  }
  return box.min[0] <= box.max[0] ? box : undefined;
}

/**
 * Returns the entity under the pointer: a marker, which is drawn over all else, or the nearest solid or line.
 * @param {Iterable<Entity>} entities
 * @param {Camera} camera
 * @param {Point} pointer
 */
export function pick(entities, camera, pointer) {
  const ray = camera.ray(pointer);
  let nearest = Infinity;
  let found;
  for (const entity of entities) {
    for (const figure of figuresOf(entity)) {
      const depth = isSolid(figure) ? solidDepth(figure, ray) - (figure.order ?? 0) * orderDepth : thinDepth(figure, camera, pointer);
      if (depth <= nearest && depth < Infinity) [nearest, found] = [depth, entity];
    }
  }
  return found;
}

/**
 * Reports whether an entity's solids, or else its marker, are wholly inside a box on the screen.
 * @type {(entity: Entity, camera: Camera, box: DOMRect) => boolean}
 */
export function isEnclosed(entity, camera, box) {
  const sides = [-0.5, 0.5];
  const corners = figuresOf(entity).filter((figure) => isSolid(figure) || figure.kind === "marker")
    .flatMap(({ position, rotation = noRotation, size = [0, 0, 0] }) => sides.flatMap((x) => sides.flatMap((y) => sides.map((z) =>
      camera.project(add(position, rotate(rotation, [x * size[0], y * size[1], z * size[2]])))))));
  return corners.length > 0 && corners.every((at) => at && at.x >= box.left && at.x <= box.right && at.y >= box.top && at.y <= box.bottom);
}

/**
 * Returns where a ray first meets a solid, and which way the nearest face of that solid's box looks.
 * @type {(entities: Iterable<Entity>, ray: Ray) => {point: Vec3, normal: Vec3} | undefined}
 */
export function surfaceAt(entities, ray) {
  let nearest = Infinity;
  let found;
  for (const { figures = [] } of entities) {
    for (const figure of figures) {
      const depth = isSolid(figure) ? solidDepth(figure, ray) : Infinity;
      if (depth < nearest) [nearest, found] = [depth, figure];
    }
  }
  if (!found) return undefined;
  const { position, rotation = noRotation, size = [0, 0, 0] } = found;
  const point = add(ray.origin, scale(ray.direction, nearest));
  const gaps = rotate(inverse(rotation), sub(point, position)).map((part, i) => size[i] / 2 - Math.abs(part));
  const face = gaps.indexOf(Math.min(...gaps));
  return { point, normal: rotate(rotation, [Number(face === 0), Number(face === 1), Number(face === 2)]) };
}

/**
 * Returns where a ray enters a sphere, or any other solid's box.
 * @type {(figure: Figure, ray: Ray) => number}
 */
function solidDepth({ kind, position, rotation = noRotation, size = [0, 0, 0] }, ray) {
  const origin = rotate(inverse(rotation), sub(ray.origin, position));
  const direction = rotate(inverse(rotation), ray.direction);
  let [enter, leave] = [-Infinity, Infinity];
  for (let i = 0; i < 3; i++) {
    const crossings = [-0.5, 0.5].map((side) => (side * size[i] - origin[i]) / direction[i]);
    enter = Math.max(enter, Math.min(...crossings));
    leave = Math.min(leave, Math.max(...crossings));
  }
  if (!(enter > 0 && enter <= leave)) return Infinity;
  if (kind !== "sphere") return enter;
  const middle = (enter + leave) / 2;
  return length(add(origin, scale(direction, middle))) <= size[0] * 0.55 ? enter : Infinity;
}

/**
 * Returns the depth of a line near the pointer. A marker's is below zero, and lower the nearer it is.
 * @type {(figure: Figure, camera: Camera, pointer: Point) => number}
 */
function thinDepth({ kind, position, rotation = noRotation, size = [0, 0, 0] }, camera, pointer) {
  const centre = camera.project(position);
  const miss = centre ? Math.hypot(centre.x - pointer.x, centre.y - pointer.y) : 0;
  if (kind === "marker") return centre && miss < tolerance ? miss - tolerance : Infinity;
  const reach = Math.hypot(...size);
  if (kind === "label" || (centre && centre.depth > 2 * reach && miss > tolerance + (2 * reach) / camera.pixelSize(centre.depth))) return Infinity;
  const ends = outlines[kind].map(([x, y, z, , , , cap]) => {
    const height = cap ? Math.min(size[0], size[2]) : size[2];
    return camera.project(add(position, rotate(rotation, [x * size[0], y * size[1], z * height + (cap * (size[2] - height)) / 2])));
  });
  for (let i = 0; i < ends.length; i += 2) {
    const [a, b] = [ends[i], ends[i + 1]];
    if (a && b && distanceToSegment(pointer, a, b) < tolerance / 2) return (a.depth + b.depth) / 2;
  }
  return Infinity;
}
