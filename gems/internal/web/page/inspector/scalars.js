// Controls for text and for choices.

import { h, spaced } from "../dom.js";
import { mixedMark, textField } from "../textfield.js";

/** @import { Builder, Commit, Control } from "./fields.js" */

/** @param {unknown[]} values */
export const isMixed = (values) => values.some((value) => value !== values[0]);

/** @type {Builder} */
export function textControl(_field, label, commit) {
  const { input, show } = textField(label, (text) => commit(() => text), true);
  return { element: input, show };
}

/** @type {(label: string, commit: Commit) => Control} */
export function checkbox(label, commit) {
  const element = h("input", { type: "checkbox", "aria-label": label });
  element.addEventListener("change", () => commit(() => element.checked));
  return {
    element,
    show(values) {
      element.indeterminate = isMixed(values);
      element.checked = values.every(Boolean);
    },
  };
}

/**
 * @param {string} label
 * @param {string[][]} choices each a value and its text
 * @param {Commit} commit
 * @returns {Control}
 */
export function dropDown(label, choices, commit) {
  const other = h("option", { hidden: true, disabled: true });
  const element = h("select", { "aria-label": label }, other, ...choices.map(([value, text]) => h("option", { value }, text)));
  element.addEventListener("change", () => commit(() => element.value));
  return {
    element,
    show(values) {
      // A running game can hold a value that is not a choice.
      element.selectedIndex = isMixed(values) ? 0 : 1 + choices.findIndex(([value]) => value === values[0]);
      other.textContent = element.selectedIndex > 0 ? "" : isMixed(values) ? mixedMark : String(values[0]);
    },
  };
}

/** @type {Builder} */
export const boolControl = (_field, label, commit) => checkbox(label, commit);

/** @type {Builder} */
export const enumControl = (field, label, commit) => dropDown(label, (field.type.names ?? []).map((name) => [name, spaced(name)]), commit);
