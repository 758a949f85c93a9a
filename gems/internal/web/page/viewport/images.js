// Draws the figures that are images, such as sprites and tiles, from the back to the front.

import { add, noRotation, rotate } from "./math.js";
import { link } from "./shaders.js";

/** @import { Figure } from "../protocol.js" */

/** @typedef {{file: string, order: number, height: number, vertices: Float32Array}} Run figures that are drawn together */

const parts = [3, 2, 4]; // a vertex is a position, a pixel of the image and a tint
const stride = 9;
/** Two triangles, across and down a figure. */
const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
/** Keeps the edge of a frame from showing its neighbour in the sheet. */
const inset = 0.02;

const shaders = {
  vertex: `#version 300 es
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 source;
    layout(location = 2) in vec4 color;
    uniform mat4 camera;
    centroid out vec2 texel;
    out vec4 tint;

    void main() {
      gl_Position = camera * vec4(position, 1);
      texel = source;
      tint = color;
    }`,
  fragment: `#version 300 es
    precision highp float;
    uniform sampler2D image;
    centroid in vec2 texel;
    in vec4 tint;
    out vec4 pixel;

    void main() { pixel = tint * texelFetch(image, clamp(ivec2(texel), ivec2(0), textureSize(image, 0) - 1), 0); }`,
};

/** @param {Figure} figure */
function verticesOf({ position, rotation = noRotation, size = [0, 0, 0], source = [0, 0, 0, 0], color }) {
  const between = (/** @type {number} */ from, /** @type {number} */ to, /** @type {number} */ end) => (end ? to - Math.sign(to - from) * inset : from + Math.sign(to - from) * inset);
  return corners.flatMap(([across, down]) => [
    ...add(position, rotate(rotation, [(across - 0.5) * size[0], (0.5 - down) * size[1], 0])),
    between(source[0], source[2], across), between(source[1], source[3], down), ...color,
  ]);
}

export class Images {
  /** @type {Map<string, Run[]>} by entity */
  #runs = new Map();
  /** @type {Map<string, WebGLTexture>} by file */
  #textures = new Map();
  /** @type {{file: string, count: number}[] | undefined} the buffer's vertices, unless it is out of date */
  #calls;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {() => void} onLoad called when an image has arrived
   */
  constructor(gl, onLoad) {
    this.gl = gl;
    this.onLoad = onLoad;
    this.program = link(gl, shaders);
    this.layout = gl.createVertexArray();
    this.buffer = gl.createBuffer();
    gl.bindVertexArray(this.layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    let offset = 0;
    parts.forEach((size, i) => {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, size, gl.FLOAT, false, stride * Float32Array.BYTES_PER_ELEMENT, offset * Float32Array.BYTES_PER_ELEMENT);
      offset += size;
    });
  }

  /**
   * Replaces an entity's images.
   * @param {string} id
   * @param {Figure[]} figures
   */
  set(id, figures) {
    /** @type {Figure[][]} */
    const groups = [];
    for (const figure of figures.filter(({ kind }) => kind === "image")) {
      const last = groups.at(-1);
      if (last && last[0].file === figure.file && last[0].order === figure.order) last.push(figure);
      else groups.push([figure]);
    }
    if (this.#runs.has(id) || groups.length > 0) this.#calls = undefined;
    if (groups.length === 0) this.#runs.delete(id);
    else this.#runs.set(id, groups.map((group) => {
      const { file = "", order = 0, position } = group[0];
      return { file, order, height: position[2], vertices: new Float32Array(group.flatMap(verticesOf)) };
    }));
  }

  clear() {
    this.#runs.clear();
    this.#calls = undefined;
  }

  /** Fetches the images again, as they may have been painted meanwhile. */
  reload() {
    for (const [file, texture] of this.#textures) this.#load(file, texture);
  }

  /** @param {number[]} matrix the camera's */
  draw(matrix) {
    const { gl, program } = this;
    this.#calls ??= this.#upload();
    gl.useProgram(program);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "camera"), false, matrix);
    gl.bindVertexArray(this.layout);
    let first = 0;
    for (const { file, count } of this.#calls) {
      gl.bindTexture(gl.TEXTURE_2D, this.#texture(file));
      gl.drawArrays(gl.TRIANGLES, first, count);
      first += count;
    }
  }

  #upload() {
    const { gl } = this;
    const runs = [...this.#runs.values()].flat().sort((a, b) => a.order - b.order || a.height - b.height);
    const data = new Float32Array(runs.reduce((sum, run) => sum + run.vertices.length, 0));
    /** @type {{file: string, count: number}[]} */
    const calls = [];
    let offset = 0;
    for (const { file, vertices } of runs) {
      data.set(vertices, offset);
      offset += vertices.length;
      if (calls.at(-1)?.file !== file) calls.push({ file, count: 0 });
      calls[calls.length - 1].count += vertices.length / stride;
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.DYNAMIC_DRAW);
    return calls;
  }

  /**
   * Returns a file's texture, which is faint until it has arrived. With no file it is white.
   * @param {string} file
   */
  #texture(file) {
    const { gl } = this;
    let texture = this.#textures.get(file);
    if (texture) return texture;
    texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(255, 255, 255, file ? 40 : 255));
    this.#textures.set(file, texture);
    this.#load(file, texture);
    return texture;
  }

  /** @type {(file: string, texture: WebGLTexture) => void} */
  #load(file, texture) {
    if (!file) return;
    const { gl } = this;
    fetch(`image?${new URLSearchParams({ file })}`)
      .then((response) => response.blob())
      .then((content) => createImageBitmap(content, { premultiplyAlpha: "none", colorSpaceConversion: "none" }))
      .then((image) => {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
        image.close();
        this.onLoad();
      }, () => {}); // it stays as it was, and Problems says what is wrong with the file
  }
}
