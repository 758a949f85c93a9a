// The one kind of field that values are typed into. What is typed is committed however the field is left.

import { h } from "./dom.js";

/** What stands for the value where the selected entities differ. */
export const mixedMark = "—";

const mostRows = 6;

/** @type {(() => void) | undefined} commits the field that has been typed in */
let commitDraft;

/** Commits what has been typed, if anything has. Call it before acting on the level, or reusing a field. */
export function commitTyping() {
  commitDraft?.();
}

/**
 * Reports whether an element is such a field, and shows its stored value. It then has nothing of its own to undo.
 * @param {Element} element
 */
export function isCommitted(element) {
  return element.matches("[data-field]") && !commitDraft;
}

/**
 * Makes a field that commits on Enter or when it is left, and gives up on Escape.
 * @param {string} label
 * @param {(text: string) => void} commit the field goes back to its last value unless this shows another
 * @param {boolean} [multiline] whether it keeps line breaks, which Shift+Enter adds
 */
export function textField(label, commit, multiline = false) {
  /** @type {string | undefined} undefined if it is mixed */
  let stored = "";
  const input = h(multiline ? "textarea" : "input", { "aria-label": label, "data-field": true, spellcheck: "false", autocomplete: "off" });

  const fit = () => multiline && input.setAttribute("rows", String(Math.min(mostRows, input.value.split("\n").length)));
  function restore() {
    if (commitDraft === finish) commitDraft = undefined;
    input.placeholder = stored === undefined ? mixedMark : "";
    if (input.value === (stored ?? "")) return fit();
    // Typing is to replace the new text as it would have the old.
    const allSelected = document.activeElement === input && input.selectionStart === 0 && input.selectionEnd === input.value.length;
    input.value = stored ?? "";
    if (allSelected) input.select();
    return fit();
  }
  function finish() {
    if (commitDraft !== finish) return;
    commitDraft = undefined;
    commit(input.value);
    restore();
  }

  input.addEventListener("input", () => {
    commitDraft = input.value === stored ? undefined : finish;
    fit();
  });
  input.addEventListener("blur", finish);
  /** @type {HTMLElement} */ (input).addEventListener("keydown", (event) => {
    const ends = event.key === "Escape" || (event.key === "Enter" && !(multiline && event.shiftKey));
    if (!ends || event.isComposing) return;
    event.preventDefault();
    if (event.key === "Escape") restore();
    finish();
    input.blur();
  });
  return {
    input,
    restore,
    /** @param {string[]} texts one for each selected entity */
    show(texts) {
      stored = texts.every((text) => text === texts[0]) ? texts[0] : undefined;
      if (commitDraft !== finish) restore();
    },
  };
}
