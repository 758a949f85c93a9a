// What a drag in the viewport does.

import { attempt } from "../connection.js";
import { drag } from "../dom.js";
import { current, select, state, wholeOf } from "../store.js";
import { isEnclosed } from "./figures.js";
import { snapStep } from "./tools.js";

/** @import { Point } from "./camera.js" */
/** @import { Handle, Outcome } from "./gizmo.js" */
/** @import { Scene } from "./scene.js" */

/** @typedef {{move: (event: PointerEvent) => void, end?: (completed: boolean) => unknown}} Gesture */

/** A press that travels fewer pixels than this is a click. */
const slack = 4;

/** @type {(event: MouseEvent) => Point} */
export const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @param {MouseEvent} event */
export const addsToSelection = (event) => event.ctrlKey || event.metaKey || event.shiftKey;

/**
 * Follows a press. Once it has travelled it is the gesture that begin returns. If it never does, it is a click.
 * @type {(scene: Scene, press: PointerEvent, begin: () => Gesture, click: () => void) => void}
 */
export function follow(scene, press, begin, click) {
  /** @type {Gesture | undefined} */
  let gesture;
  drag(scene.overlay, press, (event) => {
    if (!gesture && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < slack) return;
    (gesture ??= begin()).move(event);
    scene.redraw();
  }, (completed) => {
    if (gesture) gesture.end?.(completed);
    else if (completed) click();
    scene.redraw();
  });
}

/** @type {(scene: Scene, press: PointerEvent) => Gesture} */
export function steerCamera({ camera }, press) {
  const pans = press.button === 1 || press.shiftKey || camera.flat;
  let last = press;
  return {
    move(event) {
      camera[pans ? "pan" : "orbit"](event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    },
  };
}

/**
 * Selects what is wholly inside a box. An instance is selected without its parts.
 * @type {(scene: Scene, press: PointerEvent, from: Point) => Gesture}
 */
export function selectByBox(scene, press, from) {
  return {
    move(event) {
      const to = pointOf(event);
      scene.box = new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y);
    },
    end(completed) {
      const { box, camera } = scene;
      scene.box = undefined;
      if (!completed || !box) return;
      const inside = new Set([...state.entities.values()].filter((entity) => entity.parent && isEnclosed(entity, camera, box)).map((entity) => entity.id));
      const wholes = [...inside].filter((id) => wholeOf(id) === id || !inside.has(wholeOf(id)));
      select([...(addsToSelection(press) ? state.selection : []), ...wholes]);
    },
  };
}

/**
 * Shows a gizmo's work as it is dragged, and sends it once at the end, so that it is one undo step.
 * @type {(scene: Scene, handle: Handle, from: Point, tool: typeof state.tools.tool) => Gesture}
 */
export function dragHandle(scene, handle, from, tool) {
  const target = { pivot: current()?.id, entities: [...state.selection].filter((id) => state.entities.get(id)?.parent) };
  const dragTo = handle.grab(from);
  const preview = scene.beginPreview(target.entities);
  /** @type {Outcome | undefined} */
  let outcome;
  return {
    move(event) {
      outcome = dragTo(pointOf(event), snapStep(tool, event)) ?? outcome;
      if (outcome) preview.show(outcome.motion, outcome.text);
    },
    async end(completed) {
      if (completed && outcome) await attempt(tool, { ...target, ...outcome.args });
      preview.end();
    },
  };
}

/** @type {(scene: Scene, event: KeyboardEvent) => void} */
export function steerByKey(scene, event) {
  const pixels = { ArrowLeft: [24, 0], ArrowRight: [-24, 0], ArrowUp: [0, 24], ArrowDown: [0, -24] }[event.key];
  const factor = { PageUp: 0.8, PageDown: 1.25 }[event.key];
  if (pixels) scene.camera[event.shiftKey || scene.camera.flat ? "pan" : "orbit"](pixels[0], pixels[1]);
  else if (factor) scene.camera.zoom(factor);
  else return;
  event.preventDefault();
  scene.redraw();
}
