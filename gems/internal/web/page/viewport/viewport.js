// The 3D view, and which gesture each press in it begins.

import { entityMenu } from "../actions.js";
import { fill, h } from "../dom.js";
import { current, editing, emit, on, pointAt, select, state, toggleSelected, wholeOf } from "../store.js";
import { pick } from "./figures.js";
import { addsToSelection, dragHandle, follow, pointOf, selectByBox, steerByKey, steerCamera } from "./gestures.js";
import { handleAt } from "./gizmo.js";
import { acceptPrefabs } from "./placing.js";
import { Scene } from "./scene.js";
import { toolBar } from "./tools.js";

/** @import { Point } from "./camera.js" */

const hints = {
  edit: "Drag to select · Right-drag to orbit, with Shift to pan · Wheel to zoom · F to frame",
  flat: "Drag to select · Right-drag to pan · Wheel to zoom · 5 for perspective",
  play: "Keys go to the game · Esc to stop",
  pause: "Paused · Ctrl+P to resume · Ctrl+. for one frame · Esc to stop",
  view: "Keys go to the game · Drag to orbit · Wheel to zoom",
};

/** The viewport's picture and camera. */
export const scene = new Scene();

/**
 * Returns the id of the entity that a point means. On part of an instance that is the whole instance, unless the part is selected.
 * @param {Point} point
 * @param {boolean} [deeper] whether it is the part too if the instance, or another part of it, is selected
 */
function meantAt(point, deeper = false) {
  const id = pick(state.entities.values(), scene.camera, point)?.id;
  if (id === undefined || state.selection.has(id)) return id;
  return deeper && wholeOf(current()?.id ?? "") === wholeOf(id) ? id : wholeOf(id);
}

/** @param {HTMLElement} panel */
export function mountViewport(panel) {
  const { camera, overlay } = scene;
  const hint = h("p", { class: "hint" });
  const showHint = () => (hint.textContent = hints[editing() && camera.flat ? "flat" : state.status.mode]);
  fill(panel, scene.canvas, overlay, toolBar(), hint,
    !scene.renderer && h("p", { class: "empty" }, "The viewport needs WebGL 2, which this browser has turned off."));
  new ResizeObserver(scene.redraw).observe(panel);
  on("status", showHint);
  on("tools", showHint);
  acceptPrefabs(panel, scene);

  let clicked = false;
  overlay.addEventListener("pointerdown", (press) => {
    const from = pointOf(press);
    const steers = press.button !== 0 || press.altKey || !editing();
    const handles = steers ? [] : scene.handles();
    const { tool } = state.tools;
    clicked = false;
    follow(scene, press, () => {
      if (steers) return steerCamera(scene, press);
      // A selected entity is itself a handle, which moves it as the disc does.
      const onSelection = () => tool === "move" && !press.shiftKey && state.selection.has(meantAt(from) ?? "");
      const handle = handleAt(handles, from) ?? (onSelection() ? handles.at(-1) : undefined);
      scene.hot = handle?.name;
      return handle ? dragHandle(scene, handle, from, tool) : selectByBox(scene, press, from);
    }, () => {
      clicked = press.button === 0;
      if (press.button !== 2) return;
      pointAt(meantAt(from));
      entityMenu(press);
    });
  });
  overlay.addEventListener("click", (event) => {
    if (!clicked || (event.detail > 1 && state.selection.has(meantAt(pointOf(event)) ?? ""))) return; // a double click frames
    const id = meantAt(pointOf(event), !addsToSelection(event));
    if (!addsToSelection(event)) select(id ? [id] : []);
    else if (id) toggleSelected(id);
  });
  overlay.addEventListener("pointermove", (event) => {
    const hot = event.buttons ? scene.hot : handleAt(scene.handles(), pointOf(event))?.name;
    if (hot === scene.hot) return;
    scene.hot = hot;
    scene.redraw();
  });
  overlay.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(event.deltaY / 800));
    scene.redraw();
  }, { passive: false });
  overlay.addEventListener("dblclick", () => state.selection.size > 0 && emit("focus"));
  overlay.addEventListener("contextmenu", (event) => event.preventDefault());
  panel.addEventListener("keydown", (event) => editing() && event.target === panel && steerByKey(scene, event));
}
