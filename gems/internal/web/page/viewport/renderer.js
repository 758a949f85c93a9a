// Draws the entities' figures with WebGL.

import { Batch } from "./batch.js";
import { Images } from "./images.js";
import { isSolid, outlines, point, solids } from "./meshes.js";
import { figureShaders, gridShaders, link } from "./shaders.js";

/** @import { Figure, Vec4 } from "../protocol.js" */
/** @import { Slot } from "./batch.js" */
/** @import { Camera } from "./camera.js" */

/** @typedef {"opaque" | "glass" | "lines" | "markers" | "selected"} Pass */

/** @type {Vec4} */
const selectionColor = [1, 0.66, 0.2, 1];
/** @type {Vec4} not quite solid, so that a small shape keeps its own colour */
const outlineColor = [1, 0.66, 0.2, 0.7];
const markerPixels = 13;

export class Renderer {
  /** @type {Record<Pass, Map<string, Batch>>} by kind of figure */
  #passes = { opaque: new Map(), glass: new Map(), lines: new Map(), markers: new Map(), selected: new Map() };
  /** @type {Map<string, Slot[]>} by entity */
  #slots = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {() => void} redraw
   */
  constructor(gl, redraw) {
    this.images = new Images(gl, redraw);
    this.gl = gl;
    this.figures = link(gl, figureShaders);
    this.grid = link(gl, gridShaders);
  }

  /**
   * Replaces what is drawn for an entity.
   * @param {string} id
   * @param {Figure[]} figures
   * @param {boolean} selected
   */
  set(id, figures, selected) {
    for (const slot of this.#slots.get(id) ?? []) slot.batch.remove(slot);
    this.images.set(id, figures);
    const slots = [];
    for (const figure of figures) {
      const { kind, color } = figure;
      if (kind === "label") continue;
      if (kind === "marker") {
        slots.push(this.#batch("markers", kind).add(selected ? { ...figure, color: selectionColor } : figure));
        continue;
      }
      if (kind !== "image") slots.push(this.#batch(isSolid(figure) ? (color[3] < 1 ? "glass" : "opaque") : "lines", kind).add(figure));
      if (selected) slots.push(this.#batch("selected", kind).add({ ...figure, color: outlineColor }));
    }
    if (slots.length > 0) this.#slots.set(id, slots);
    else this.#slots.delete(id);
  }

  clear() {
    this.images.clear();
    for (const id of this.#slots.keys()) this.set(id, [], false);
  }

  /** @type {(pass: Pass, kind: string) => Batch} */
  #batch(pass, kind) {
    const { gl } = this;
    let batch = this.#passes[pass].get(kind);
    if (batch) return batch;
    if (pass === "markers") batch = new Batch(gl, gl.POINTS, point);
    else if (pass === "opaque" || pass === "glass") batch = new Batch(gl, gl.TRIANGLES, solids[kind]);
    else batch = new Batch(gl, gl.LINES, outlines[kind]);
    this.#passes[pass].set(kind, batch);
    return batch;
  }

  /** @param {Camera} camera */
  draw(camera) {
    const { gl, figures } = this;
    const matrix = camera.matrix();
    const drawPass = (/** @type {Pass} */ pass) => {
      gl.useProgram(figures);
      gl.uniformMatrix4fv(gl.getUniformLocation(figures, "camera"), false, matrix);
      gl.uniform3fv(gl.getUniformLocation(figures, "eye"), camera.eye);
      gl.uniform1f(gl.getUniformLocation(figures, "markerSize"), pass === "markers" ? markerPixels * devicePixelRatio : 0);
      for (const batch of this.#passes[pass].values()) batch.draw();
    };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clearColor(0.098, 0.11, 0.137, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    gl.disable(gl.BLEND);
    drawPass("opaque");

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    drawPass("glass");
    gl.disable(gl.CULL_FACE);
    this.#drawGrid(camera, matrix);
    this.images.draw(matrix);
    drawPass("lines");

    gl.disable(gl.DEPTH_TEST);
    drawPass("selected");
    drawPass("markers");
  }

  /** @type {(camera: Camera, matrix: number[]) => void} */
  #drawGrid({ target, distance, flat, gridAxis }, matrix) {
    const { gl, grid } = this;
    const decade = Math.max(-1, Math.log10(distance / 15));
    gl.useProgram(grid);
    gl.uniformMatrix4fv(gl.getUniformLocation(grid, "camera"), false, matrix);
    const [u, v] = [0, 1, 2].filter((axis) => axis !== gridAxis);
    gl.uniformMatrix2x3fv(gl.getUniformLocation(grid, "plane"), false, [u, v].flatMap((axis) => [0, 1, 2].map((i) => Number(i === axis))));
    gl.uniform3f(gl.getUniformLocation(grid, "reach"), target[u], target[v], flat ? 8 * distance : 2.5 * distance + Math.abs(target[2]));
    gl.uniform2f(gl.getUniformLocation(grid, "cell"), 10 ** Math.floor(decade), 1 - (decade - Math.floor(decade)) ** 2);
    gl.bindVertexArray(null);
    // A floor at height 0 hides the grid, and does not flicker with it.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 2);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }
}
