// The ways in which an instance differs from its prefab.

import { attempt } from "../connection.js";
import { h } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { select, state } from "../store.js";

/** @import { Override } from "../protocol.js" */

/** @param {Override} override */
const canPush = (override) => !override.local && !override.problem;

/**
 * @param {string} entity
 * @param {Override[]} overrides
 */
export function overrideList(entity, overrides) {
  /** @type {(command: string, chosen: Override[]) => Promise<unknown>} */
  const run = (command, chosen) => attempt(command, { entity, overrides: chosen.map(({ key }) => key) });
  const pushable = overrides.filter(canPush);

  const row = (/** @type {Override} */ override) => {
    const push = iconButton("push", `Push ${override.text} to the prefab`, () => run("push", [override]));
    push.disabled = !canPush(override);
    if (override.local) push.title = "It refers to an entity outside the instance, which the prefab cannot";
    const show = () => state.entities.has(override.entity ?? "") && select([override.entity ?? ""]);
    return h("div", { class: "override" },
      h("div", { onclick: show },
        h("span", { title: override.text }, override.text),
        override.problem
          ? h("p", { class: "stale" }, `No effect: ${override.problem}`)
          : h("p", {}, !!override.old && h("s", { title: override.old }, override.old), !!override.old && " → ", h("b", { title: override.new }, override.new))),
      push, iconButton("undo", `Revert ${override.text}`, () => run("revert", [override])));
  };

  return h("details", { class: "card overrides", open: true },
    h("summary", {}, icon("chevron"), h("h3", {}, "Overrides"), h("small", {}, String(overrides.length))),
    ...overrides.map(row),
    overrides.length > 1 && h("footer", {},
      h("button", { disabled: pushable.length === 0, onclick: () => run("push", pushable) },
        icon("push"), pushable.length < overrides.length ? `Push ${pushable.length} to prefab` : "Push all to prefab"),
      h("button", { onclick: () => run("revert", overrides) }, icon("undo"), "Revert all")));
}
