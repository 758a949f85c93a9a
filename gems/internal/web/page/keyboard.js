// Decides who a key press is for: the control that has the focus, or an action.

import { actions, perform } from "./actions.js";
import { isTyping } from "./dom.js";
import { commitTyping, isCommitted } from "./textfield.js";

/** @import { Action } from "./actions.js" */

/** Whether the user last worked in the outliner or the viewport. The toolbar and menus leave that as it was. */
let inScene = true;

/** @param {Event} event */
function followPanel({ target }) {
  const panel = target instanceof Element && target.closest("#outliner, #viewport, #inspector, #dock, #assets");
  if (panel) inScene = panel.matches("#outliner, #viewport");
}

/** @type {(action: Action, event: KeyboardEvent) => boolean} */
function reaches(action, event) {
  const target = /** @type {Element} */ (event.target);
  if (action.inFields) return true;
  if (isTyping(event)) return Boolean(action.history) && (target.matches("select") || isCommitted(target));
  if (inScene) return true;
  return !action.sceneOnly && !(action === actions.copy && !getSelection()?.isCollapsed);
}

export function bindShortcuts() {
  window.addEventListener("focusin", followPanel);
  window.addEventListener("pointerdown", followPanel, { capture: true });
  window.addEventListener("beforeunload", commitTyping);
  window.addEventListener("keydown", (event) => {
    if (event.altKey || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const chord = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
    /** @type {Action | undefined} */
    const action = Object.values(actions).find((/** @type {Action} */ a) => a.keys?.includes(chord));
    if (!action || !reaches(action, event)) return;
    event.preventDefault();
    if (!event.repeat || action.repeats) perform(action);
  });
}
