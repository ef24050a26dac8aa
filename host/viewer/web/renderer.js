// Draws meshes with WebGL: one light, haze in the distance, and no textures.

import { ATTRIBUTES, Finish, channels } from "./mesh.js";

/** @import { Mesh } from "./mesh.js" */
/** @import { Point } from "./types.js" */

/**
 * @typedef {{array: WebGLVertexArrayObject, buffer: WebGLBuffer, vertices: number}} Model A mesh that WebGL holds.
 * @typedef {{livery: number, trim: number, braking: boolean, opacity: number}} Look Colours are 0xRRGGBB.
 */

export const HAZE = "#c3d6e6";
/** @type {Look} */
const PLAIN = { livery: 0, trim: 0, braking: false, opacity: 1 };
const HAZE_CHANNELS = channels(parseInt(HAZE.slice(1), 16));

const VERTEX_SHADER = `#version 300 es
  uniform mat4 model, view;
  uniform vec3 eye, livery, trim;
  uniform float braking, opacity, visibility;
  in vec3 place, normal, colour;
  in vec2 finishAndLayer;
  out vec4 tint;
  out vec3 fromEye;
  out vec2 ground;
  flat out vec2 grainAndHaze;
  void main() {
    int finish = int(finishAndLayer.x);
    vec3 world = (model * vec4(place, 1)).xyz;
    fromEye = world - eye;
    vec3 facing = normalize(mat3(model) * normal + vec3(0, 0, 1e-9));
    if (finish == ${Finish.ground} ? facing.z < 0.0 : dot(facing, fromEye) > 0.0) facing = -facing;
    float light = 0.62 + 0.16 * facing.z + 0.42 * max(0.0, dot(facing, vec3(-0.42, 0.5, 0.76)));
    tint = vec4(light * (finish == ${Finish.livery} ? livery : finish == ${Finish.trim} ? trim : colour), opacity);
    // Paint reflects the sky, and most where it is seen edge on.
    if (finish == ${Finish.livery}) tint.rgb += vec3(0.2, 0.23, 0.26) * pow(1.0 - abs(dot(facing, normalize(fromEye))), 3.0);
    if (finish == ${Finish.lamp}) tint.rgb = colour * (0.35 + 0.65 * braking);
    if (finish == ${Finish.sky}) tint.rgb = colour;
    if (finish == ${Finish.shadow}) tint = vec4(0, 0, 0, 0.4 * opacity);
    grainAndHaze = vec2(finish == ${Finish.ground}, finish == ${Finish.sky} ? 0.0 : 1.0 / visibility);
    ground = world.xy;
    // Moving a vertex away from the eye changes its depth, but not its pixel.
    gl_Position = view * vec4(fromEye * (1.0 + 0.0006 * finishAndLayer.y), 1);
  }`;

const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  in vec4 tint;
  in vec3 fromEye;
  in vec2 ground;
  flat in vec2 grainAndHaze;
  out vec4 pixel;
  // Patches that give a sense of speed.
  float patches(vec2 at) {
    vec2 wave = abs(fract(at + 0.6 * abs(fract(0.37 * at.yx) - 0.5)) - 0.5) - 0.25;
    return 16.0 * wave.x * wave.y;
  }
  void main() {
    float far = length(fromEye);
    float grain = 0.045 * patches(0.11 * ground) / (1.0 + far / 300.0) + 0.04 * patches(0.9 * ground) / (1.0 + far / 15.0);
    float haze = min(1.0, far * grainAndHaze.y);
    pixel = vec4(mix(tint.rgb * (1.0 + grainAndHaze.x * grain), vec3(${HAZE_CHANNELS}), haze * (2.0 - haze)), tint.a);
  }`;

export class Renderer {
  #gl;
  #program;
  /** @type {Record<string, WebGLUniformLocation | null>} */
  #uniforms = {};

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS)) {
      throw new Error(`its shaders do not link: ${gl.getProgramInfoLog(this.#program)}`);
    }
    gl.useProgram(this.#program);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.clearColor(HAZE_CHANNELS[0], HAZE_CHANNELS[1], HAZE_CHANNELS[2], 1);
  }

  /**
   * @param {Mesh} mesh
   * @returns {Model}
   */
  load({ numbers }) {
    const gl = this.#gl;
    const [array, buffer] = [gl.createVertexArray(), gl.createBuffer()];
    const stride = Object.values(ATTRIBUTES).reduce((sum, size) => sum + size);
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.STATIC_DRAW);
    let offset = 0;
    for (const [name, size] of Object.entries(ATTRIBUTES)) {
      const attribute = gl.getAttribLocation(this.#program, name);
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, size, gl.FLOAT, false, 4 * stride, 4 * offset);
      offset += size;
    }
    return { array, buffer, vertices: numbers.length / stride };
  }

  /** @param {Model} model */
  unload({ array, buffer }) {
    this.#gl.deleteVertexArray(array);
    this.#gl.deleteBuffer(buffer);
  }

  /**
   * Starts a picture.
   * @param {Point} eye
   * @param {DOMMatrix} view From the world, with the eye as its origin, to WebGL's clip space.
   * @param {number} visibility Where the haze hides everything, m.
   */
  begin(eye, view, visibility) {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.disable(gl.BLEND);
    gl.uniform3fv(this.#uniform("eye"), eye);
    gl.uniform1f(this.#uniform("visibility"), visibility);
    gl.uniformMatrix4fv(this.#uniform("view"), false, view.toFloat32Array());
    this.setLook(PLAIN);
  }

  /** From now on, what is not opaque lets what was drawn before show through. */
  blend() {
    this.#gl.enable(this.#gl.BLEND);
  }

  /** @param {Look} look Of what is drawn next. */
  setLook({ livery, trim, braking, opacity }) {
    const gl = this.#gl;
    gl.uniform3fv(this.#uniform("livery"), channels(livery));
    gl.uniform3fv(this.#uniform("trim"), channels(trim));
    gl.uniform1f(this.#uniform("braking"), Number(braking));
    gl.uniform1f(this.#uniform("opacity"), opacity);
  }

  /**
   * @param {Model} model
   * @param {DOMMatrix} placing From the model to the world.
   */
  draw({ array, vertices }, placing) {
    const gl = this.#gl;
    gl.uniformMatrix4fv(this.#uniform("model"), false, placing.toFloat32Array());
    gl.bindVertexArray(array);
    gl.drawArrays(gl.TRIANGLES, 0, vertices);
  }

  /** @param {string} name */
  #uniform(name) {
    return (this.#uniforms[name] ??= this.#gl.getUniformLocation(this.#program, name));
  }
}
