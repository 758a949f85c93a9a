// The viewport's settings, and the bar that sets them.

import { actionButton, actions } from "../actions.js";
import { h } from "../dom.js";
import { emit, on, setTools, state } from "../store.js";
import { textField } from "../textfield.js";

/** @import { Action } from "../actions.js" */
/** @import { IconName } from "../icons.js" */

const units = { move: "m", rotate: "°", scale: "×" };
const viewNames = { perspective: "Perspective", top: "Top", front: "Front", side: "Side" };

/**
 * Returns the step that a gesture snaps to, or 0. Ctrl turns snapping the other way.
 * @param {keyof typeof units} tool
 * @param {MouseEvent} event
 */
export function snapStep(tool, event) {
  return state.tools.snap !== (event.ctrlKey || event.metaKey) ? state.tools.steps[tool] : 0;
}

export function toolBar() {
  /** @type {(action: Action, icon: IconName, isOn: () => boolean) => HTMLElement} */
  function toggle(action, icon, isOn) {
    const button = actionButton(action, icon);
    on("tools", () => (button.ariaPressed = String(isOn())));
    return button;
  }
  const space = h("button", { class: "plain", "data-repeats": true, title: `${actions.space.label} (${actions.space.keys[0]})`, onclick: actions.space.run });
  const unit = h("small");
  const step = textField("Snap step", (text) => {
    const { tool, steps } = state.tools;
    if (Number(text) > 0 && Number.isFinite(Number(text))) setTools({ steps: { ...steps, [tool]: Number(text) } });
    else emit("notice", "The snap step must be a number above 0.");
  });
  step.input.addEventListener("focus", () => step.input.select());
  const view = h("select", { "aria-label": "View" }, ...Object.entries(viewNames).map(([value, text]) => h("option", { value }, text)));
  view.addEventListener("change", () => {
    setTools({ view: /** @type {keyof typeof viewNames} */ (view.value) });
    view.closest("main")?.focus();
  });

  const bar = h("div", { class: "tools" },
    h("div", { class: "while-editing" },
      ...(/** @type {const} */ (["move", "rotate", "scale"])).map((tool) => toggle(actions[tool], tool, () => state.tools.tool === tool)), space),
    h("div", { class: "while-editing" }, toggle(actions.snap, "snap", () => state.tools.snap), h("label", { title: "Snap step" }, step.input, unit)),
    h("div", {}, view, actionButton(actions.frame, "frame")));
  on("tools", () => {
    const { tool, local, steps } = state.tools;
    space.textContent = local ? "Local" : "World";
    unit.textContent = units[tool];
    step.show([String(steps[tool])]);
    view.value = state.tools.view;
  });
  emit("tools");
  return bar;
}
