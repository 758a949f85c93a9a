// Puts a prefab from the asset list where the user points.

import { make } from "../actions.js";
import { acceptAssets, canPlace } from "../assets.js";
import { on, state } from "../store.js";
import { surfaceAt } from "./figures.js";
import { pointOf } from "./gestures.js";
import { axes, roundTo } from "./gizmo.js";
import { add, dot, meetPlane, scale, sub } from "./math.js";
import { snapStep } from "./tools.js";

/** @import { Vec3 } from "../protocol.js" */
/** @import { Camera, Point } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

/** Ground that is more than this many times as far as the camera's target is taken for the horizon. */
const farthest = 20;

/**
 * Returns the point under the pointer: on a solid, or else on the grid, or else in the air. Snapping keeps it on its surface.
 * @type {(camera: Camera, pointer: Point, step: number) => Vec3}
 */
function landing(camera, pointer, step) {
  const ray = camera.ray(pointer);
  const gridNormal = axes[camera.gridAxis].direction;
  const onGrid = meetPlane(ray, [0, 0, 0], gridNormal);
  const nearGrid = onGrid && (camera.flat || dot(sub(onGrid, ray.origin), camera.forward) < farthest * camera.distance) ? onGrid : undefined;
  const { point, normal } = surfaceAt(state.entities.values(), ray)
    ?? { point: nearGrid ?? add(ray.origin, scale(ray.direction, camera.distance)), normal: gridNormal };
  const sizes = normal.map(Math.abs);
  const across = sizes.indexOf(Math.max(...sizes));
  const rounded = /** @type {Vec3} */ (point.map((part) => roundTo(part, step || 0.01)));
  const offSurface = dot(sub(rounded, point), normal) / normal[across];
  rounded[across] = roundTo(rounded[across] - offSurface, 0.0001);
  return rounded;
}

/** @type {(panel: HTMLElement, scene: Scene) => void} */
export function acceptPrefabs(panel, scene) {
  const { camera } = scene;
  const under = (/** @type {DragEvent} */ event) => landing(camera, pointOf(event), snapStep("move", event));
  /** @type {(path: string, at: Vec3) => void} */
  function place(path, at) {
    panel.focus();
    make("place", { path, at });
  }
  acceptAssets(scene.overlay, {
    takes: canPlace,
    hover(event) {
      scene.landing = event && under(event);
      scene.redraw();
    },
    drop: (path, event) => place(path, under(event)),
  });
  on("place", (path) => place(path, landing(camera, { x: camera.width / 2, y: camera.height / 2 }, state.tools.snap ? state.tools.steps.move : 0)));
}
