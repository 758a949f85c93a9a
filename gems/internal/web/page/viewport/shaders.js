// The programs that draw figures and the ground.

export const figureShaders = {
  vertex: `#version 300 es
    layout(location = 0) in vec3 vertex;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in float cap;
    layout(location = 3) in vec3 position;
    layout(location = 4) in vec4 rotation;
    layout(location = 5) in vec3 size;
    layout(location = 6) in vec4 color;
    uniform mat4 camera;
    uniform vec3 eye;
    uniform float markerSize;
    out vec4 shade;

    vec3 rotate(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

    void main() {
      vec3 extent = cap == 0.0 ? size : vec3(size.xy, min(size.x, size.z));
      vec3 world = position + rotate(vertex * extent + vec3(0, 0, cap * (size.z - extent.z) / 2.0));
      gl_Position = camera * vec4(world, 1);
      gl_PointSize = markerSize;
      shade = color;
      if (normal == vec3(0)) return;
      vec3 facing = normalize(rotate(normal / max(extent, 1e-6)));
      float sky = 0.40 + 0.12 * facing.z;
      float sun = 0.44 * max(dot(facing, normalize(vec3(-0.3, -0.55, 0.8))), 0.0);
      float lamp = 0.2 * max(dot(facing, normalize(eye - world)), 0.0);
      shade.rgb *= sky + sun + lamp;
    }`,
  fragment: `#version 300 es
    precision highp float;
    uniform float markerSize;
    in vec4 shade;
    out vec4 pixel;

    void main() {
      pixel = shade;
      if (markerSize == 0.0) return;
      vec2 offset = abs(gl_PointCoord - 0.5);
      float edge = offset.x + offset.y;
      pixel = vec4(mix(shade.rgb, vec3(0.07), smoothstep(0.3, 0.38, edge)), shade.a * (1.0 - smoothstep(0.44, 0.52, edge)));
    }`,
};

// The grid is a square on the ground, or facing a flat view, that follows the camera. Its finest lines fade out as the camera backs away.
export const gridShaders = {
  vertex: `#version 300 es
    uniform mat4 camera;
    uniform vec3 reach; // the centre and the radius
    uniform mat2x3 plane; // its two axes
    out vec2 ground;

    void main() {
      ground = reach.xy + reach.z * vec2(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1);
      gl_Position = camera * vec4(plane * ground, 1);
    }`,
  fragment: `#version 300 es
    precision highp float;
    uniform vec3 reach;
    uniform vec2 cell; // its size and its strength
    uniform mat2x3 plane;
    in vec2 ground;
    out vec4 pixel;

    float lines(float size, vec2 width) {
      vec2 near = abs(fract(ground / size + 0.5) - 0.5) * size / width;
      return (1.0 - min(min(near.x, near.y), 1.0)) * (1.0 - smoothstep(0.1, 0.4, max(width.x, width.y) / size));
    }

    void main() {
      vec2 width = fwidth(ground);
      vec2 axes = 1.0 - min(abs(ground) / (1.2 * width), 1.0);
      pixel = vec4(0.62, 0.68, 0.8, max(0.15 * cell.y * lines(cell.x, width), (0.15 + 0.1 * cell.y) * lines(10.0 * cell.x, width)));
      mat3 colors = mat3(0.94, 0.38, 0.42, 0.48, 0.8, 0.42, 0.35, 0.64, 1.0);
      pixel = mix(pixel, vec4(colors * plane[0], 0.5), axes.y);
      pixel = mix(pixel, vec4(colors * plane[1], 0.5), axes.x);
      pixel.a *= 1.0 - smoothstep(0.15, 1.0, distance(ground, reach.xy) / reach.z);
    }`,
};

/**
 * @param {WebGL2RenderingContext} gl
 * @param {{vertex: string, fragment: string}} sources
 */
export function link(gl, { vertex, fragment }) {
  const program = gl.createProgram();
  for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`linking shaders: ${gl.getProgramInfoLog(program)}`);
  return program;
}
