// Controls for numbers, and for the values that are made of them.

import { drag, h } from "../dom.js";
import { emit, state } from "../store.js";
import { commitTyping, textField } from "../textfield.js";
import { anglesOf, nudged, numberOf, quaternionOf, shortestSingle } from "./values.js";

/** @import { Builder, Commit, Control } from "./fields.js" */

const axes = ["X", "Y", "Z"];
const pixelsPerStep = 4;

/**
 * @typedef {object} NumberOptions
 * @property {string} label
 * @property {string} grip
 * @property {string} [kind] of the property, if it is not a float
 * @property {number} [min]
 * @property {number} [max]
 * @property {(value: number) => number} [tidy] drops the digits that mean nothing
 */

/**
 * Makes a number field with a grip to drag. Dragging and the arrow keys change each entity's value by the same amount.
 * @type {(options: NumberOptions, commit: Commit) => Control}
 */
function numberField({ label, grip, kind, min = -Infinity, max = Infinity, tidy = Number }, commit) {
  const whole = kind === "int" || kind === "uint";
  /** @type {any[]} */
  let values = [];
  const field = textField(label, (text) => {
    const number = numberOf(text);
    if (number === undefined && kind === "duration") commit(() => text.replace(/\s/g, "")); // the server reads the units
    else if (number === undefined || (whole && typeof number === "number" && !Number.isSafeInteger(number))) emit("notice", `${label} must be ${whole ? "a whole number, such as 12" : "a number, such as 1.5"}.`);
    else if (number < min) emit("notice", `${label} must be at least ${min}.`);
    else if (number > max) emit("notice", `${label} must be at most ${max}.`);
    else commit(() => number);
  });
  const { input } = field;

  const tidied = (/** @type {any} */ value) => (typeof value === "number" ? tidy(value) : value);
  const nudge = (/** @type {number} */ steps) => (/** @type {any} */ value) => {
    if (typeof value === "string") return value;
    const next = nudged(tidied(value), steps, whole);
    return next < min ? min : next > max ? max : next;
  };
  input.addEventListener("focus", () => input.select());
  /** @type {HTMLElement} */ (input).addEventListener("keydown", (event) => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    commitTyping();
    commit(nudge(event.shiftKey ? 10 * steps : steps));
  });
  const handle = h("span", { class: `grip grip-${grip}`, title: "Drag to change" }, grip);
  handle.addEventListener("pointerdown", (press) => {
    if (input.matches(":disabled") || press.button !== 0) return;
    commitTyping();
    let steps = 0;
    drag(handle, press, (event) => {
      steps = Math.round((event.clientX - press.clientX) / pixelsPerStep);
      input.value = input.placeholder ? `${steps < 0 ? "" : "+"}${nudged(0, steps, whole)}` : String(nudge(steps)(values[0]));
    }, (completed) => {
      if (completed && steps !== 0) commit(nudge(steps));
      field.restore();
    });
  });

  // A live value is for reading at a glance; one that can be edited is shown in full.
  const brief = (/** @type {any} */ value) =>
    state.status.mode === "edit" || typeof value !== "number" ? value : Number(Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(2));
  return {
    element: h("div", { class: "number" }, handle, input),
    show(next) {
      values = next;
      field.show(values.map((value) => String(brief(tidied(value)))));
      input.title = input.placeholder ? "The selected entities differ" : String(tidied(values[0]));
    },
  };
}

/** @type {Builder} */
export function numberControl({ type: { kind, single }, min, max }, label, commit) {
  const control = numberField({ label, grip: "↔", kind, min: min ?? (kind === "uint" ? 0 : undefined), max, tidy: single ? shortestSingle : undefined }, commit);
  if (kind === "duration") control.element.append(h("small", { title: "Or give units, such as 500ms or 1m30s" }, "seconds"));
  return control;
}

/**
 * Returns what commits one part of an array.
 * @type {(commit: Commit, part: number) => Commit}
 */
export const partOf = (commit, part) => (edit) => commit((whole, i) => whole.with(part, edit(whole[part], i)));

/** @type {(size: number, label: string, commit: Commit, tidy?: (value: number) => number) => Control} */
function axisFields(size, label, commit, tidy) {
  const parts = axes.slice(0, size).map((grip, axis) => numberField({ label: `${label} ${grip}`, grip, tidy }, partOf(commit, axis)));
  return {
    element: h("div", { class: "vector" }, ...parts.map((part) => part.element)),
    show: (values) => parts.forEach((part, axis) => part.show(values.map((value) => value[axis]))),
  };
}

/** @type {Builder} */
export const vectorControl = (field, label, commit) => axisFields(field.type.kind === "vec2" ? 2 : 3, label, commit);

/**
 * Many sets of angles give one quaternion, so the control keeps those that were typed for as long as they give it.
 * @type {Builder}
 */
export function rotationControl(_field, label, commit) {
  /** @type {number[][]} for each entity */
  let angles = [];
  const { element, show } = axisFields(3, label,
    (edit) => commit((_, i) => quaternionOf((angles[i] = edit(angles[i], i).map(Number)))), (angle) => Number(angle.toFixed(9)));
  element.title = "Degrees about each axis";
  const gives = (/** @type {number[] | undefined} */ typed, /** @type {number[]} */ quaternion) =>
    typed && quaternionOf(typed).every((part, i) => part === quaternion[i]);
  return {
    element,
    show(quaternions) {
      angles = quaternions.map((quaternion, i) => (gives(angles[i], quaternion) ? angles[i] : anglesOf(quaternion)));
      show(angles);
    },
  };
}

/** @param {number} channel */
const byteOf = (channel) => Math.round(255 * Math.max(0, Math.min(1, channel)));

/** @type {Builder} */
export function colorControl(_field, label, commit) {
  const swatch = h("input", { type: "color", "aria-label": label });
  swatch.addEventListener("change", () => commitHex(swatch.value));
  const hex = textField(`${label} hex`, commitHex);
  const alpha = numberField({ label: `${label} alpha`, grip: "A", min: 0, max: 1 }, partOf(commit, 3));

  /** @param {string} text */
  function commitHex(text) {
    const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(text.trim())?.[1];
    if (!digits) return emit("notice", `${label} hex must be a colour such as #ff8800 or #f80.`);
    const bytes = ((digits.length < 6 ? digits.replace(/./g, "$&$&") : digits).match(/../g) ?? []).map((pair) => parseInt(pair, 16));
    // A channel is finer than its two digits, so one whose digits stay is left alone.
    return commit((color) => color.map((/** @type {number} */ channel, /** @type {number} */ i) =>
      (i >= bytes.length || Math.round(255 * channel) === bytes[i] ? channel : bytes[i] / 255)));
  }

  return {
    element: h("div", { class: "vector" }, swatch, hex.input, alpha.element),
    show(colors) {
      const texts = colors.map((color) => `#${[0, 1, 2].map((i) => byteOf(Number(color[i])).toString(16).padStart(2, "0")).join("")}`);
      swatch.value = texts[0];
      swatch.classList.toggle("mixed", texts.some((text) => text !== texts[0]));
      hex.show(texts);
      alpha.show(colors.map((color) => color[3]));
    },
  };
}
