// Keeps the picture in step with the store. It is drawn only after a change.

import { h, oncePerFrame } from "../dom.js";
import { current, editing, on, state, subtrees } from "../store.js";
import { Camera } from "./camera.js";
import { boundsOf, figuresOf, surroundings, withoutStrays } from "./figures.js";
import { gizmoFrame } from "./gizmo.js";
import { add, compose, noRotation, rotate, scale, sub } from "./math.js";
import { moveHandles } from "./move.js";
import { drawBox, drawCompass, drawCross, drawLabels, drawReadout } from "./overlay.js";
import { Renderer } from "./renderer.js";
import { rotateHandles } from "./rotate.js";
import { scaleHandles } from "./scale.js";

/** @import { Entity, Figure, Vec3, Vec4 } from "../protocol.js" */
/** @import { Frame, Handle, Motion } from "./gizmo.js" */

/** @typedef {{entities: Map<string, Entity>, origin: Vec3, motion: Motion, text: string}} Preview */

/** @type {Record<string, (frame: Frame, world: Frame) => Handle[]>} */
const gizmos = { move: moveHandles, rotate: rotateHandles, scale: scaleHandles };

export class Scene {
  camera = new Camera();
  canvas = h("canvas");
  overlay = h("canvas");
  /** @type {Renderer | undefined} absent without WebGL */
  renderer;
  /** @type {string | undefined} the name of the gizmo's handle under the pointer */
  hot;
  /** @type {DOMRect | undefined} of a box selection under way */
  box;
  /** @type {Vec3 | undefined} where the prefab being dragged would go */
  landing;
  redraw = oncePerFrame(() => this.#draw());

  /** @type {Map<string, Figure[]>} by entity */
  #labels = new Map();
  /** @type {Set<string>} */
  #highlighted = new Set();
  /** @type {Preview | undefined} */
  #preview;
  /** @type {string | undefined} the level that the camera was last aimed at */
  #framed;

  constructor() {
    const gl = this.canvas.getContext("webgl2", { alpha: false });
    this.renderer = gl ? new Renderer(gl, this.redraw) : undefined;
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = gl ? new Renderer(gl, this.redraw) : undefined;
      this.#update(state.entities.keys());
    });
    window.addEventListener("focus", () => this.renderer?.images.reload());
    on("entities", ({ reset, ids }) => {
      if (reset) {
        this.renderer?.clear();
        this.#labels.clear();
        this.renderer?.set("", surroundings(), false);
      }
      this.#update(ids);
    });
    on("selection", () => {
      const before = this.#highlighted;
      this.#highlighted = state.selection;
      this.#update([...before, ...state.selection]);
    });
    on("status", this.redraw);
    on("tools", () => {
      this.camera.look(state.tools.view);
      this.redraw();
    });
    on("focus", () => this.frame());
  }

  /** Brings the selection into view, or the level if there is none. */
  frame() {
    const box = boundsOf(state.selection.size > 0 ? subtrees(state.selection) : withoutStrays([...state.entities.values()].filter((entity) => !entity.missing)));
    if (box) this.camera.frame(box);
    this.redraw();
  }

  /**
   * Returns the handles of the gizmo, which is on the entity selected last. The disc, if it has one, comes last.
   * @returns {Handle[]}
   */
  handles() {
    const entity = current();
    if (!editing() || !entity?.parent || entity.missing) return [];
    const { tool, local } = state.tools;
    const { position, rotation } = this.#posed(entity.id, { position: entity.position, rotation: entity.rotation ?? noRotation });
    const [world, own] = [gizmoFrame(this.camera, position), gizmoFrame(this.camera, position, rotation)];
    return world && own ? gizmos[tool](local ? own : world, world) : [];
  }

  /**
   * Shows entities in poses that the server has not been told of, until the preview ends or the server moves them.
   * @param {string[]} tops
   */
  beginPreview(tops) {
    const entities = new Map(subtrees(tops).map((entity) => [entity.id, entity]));
    /** @type {Preview} */
    const preview = { entities, origin: current()?.position ?? [0, 0, 0], motion: {}, text: "" };
    this.#preview = preview;
    return {
      /** @type {(motion: Motion, text: string) => void} */
      show: (motion, text) => {
        Object.assign(preview, { motion, text });
        this.#update(entities.keys());
      },
      end: () => {
        if (this.#preview === preview) this.#preview = undefined;
        this.#update(entities.keys());
      },
    };
  }

  /**
   * Returns part of an entity as the preview has it.
   * @template {{position: Vec3, rotation?: Vec4, size?: Vec3, kind?: string}} T
   * @param {string} id
   * @param {T} part
   * @returns {T}
   */
  #posed(id, part) {
    if (!this.#preview || this.#preview.entities.get(id) !== state.entities.get(id)) return part;
    const { origin, motion: { by = [0, 0, 0], turn = noRotation, factor = 1 } } = this.#preview;
    return {
      ...part,
      position: add(add(origin, by), rotate(turn, scale(sub(part.position, origin), factor))),
      ...(part.kind === "line" // its size leads to its end
        ? { size: part.size && rotate(turn, scale(part.size, factor)) }
        : { size: part.size && scale(part.size, factor), rotation: compose(turn, part.rotation ?? noRotation) }),
    };
  }

  /** @param {Iterable<string>} ids */
  #update(ids) {
    for (const id of ids) {
      const entity = state.entities.get(id);
      const figures = entity ? figuresOf(entity).map((f) => this.#posed(id, f)) : [];
      const labels = figures.filter((figure) => figure.kind === "label");
      this.renderer?.set(id, figures, state.selection.has(id));
      if (labels.length > 0) this.#labels.set(id, labels);
      else this.#labels.delete(id);
    }
    this.redraw();
  }

  #draw() {
    const { camera, canvas, overlay } = this;
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    for (const surface of [canvas, overlay]) {
      if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
    }
    const level = state.status.outer?.[0] ?? state.status.level; // a prefab is entered where it stands
    if (this.#framed !== level && state.entities.size > 0) {
      this.#framed = level;
      this.frame();
    }
    this.renderer?.draw(camera);

    const pen = /** @type {CanvasRenderingContext2D} */ (overlay.getContext("2d"));
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawLabels(pen, camera, this.#labels.values());
    for (const handle of this.handles()) handle.draw(pen, handle.name === this.hot);
    const landing = this.landing && camera.project(this.landing);
    const dragged = this.#preview && camera.project(add(this.#preview.origin, this.#preview.motion.by ?? [0, 0, 0]));
    if (landing) drawCross(pen, landing);
    if (landing) drawReadout(pen, landing, this.landing?.join("  ") ?? "");
    if (dragged && this.#preview?.text) drawReadout(pen, dragged, this.#preview.text);
    if (this.box) drawBox(pen, this.box);
    drawCompass(pen, camera);
  }
}
