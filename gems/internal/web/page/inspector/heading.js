// The top of the inspector: the selected entities' name, how they start, and where they come from.

import { attemptEach } from "../connection.js";
import { byId, h } from "../dom.js";
import { editing, on, state } from "../store.js";
import { commitTyping, textField } from "../textfield.js";
import { dropDown } from "./scalars.js";

const startStatuses = [["active", "Active"], ["inactive", "Inactive"], ["editor-only", "Editor only"]];

/** @param {import("../protocol.js").Entity} entity */
function originOf({ prefab, member, missing }) {
  if (missing) return `Instance of ${prefab}, which is missing or cannot be read. It is saved as it is, and appears once that prefab is back.`;
  return prefab ? `Instance of ${prefab}` : member ? "Part of a prefab instance" : "";
}

export function inspectorHeading() {
  /** @type {string[]} the entities shown, which the selection may have left by the time that a field commits */
  let shown = [];
  /** @type {(command: string, args: object) => Promise<void>} */
  const change = (command, args) => attemptEach(command, shown.map((entity) => ({ entity, ...args }))).then(() => show(shown));

  const name = textField("Name", (text) => {
    name.show([text]);
    change("rename", { name: text });
  });
  const start = dropDown("Start status", startStatuses, (edit) => change("start", { start: edit(undefined, 0) }));
  const origin = h("p", { class: "origin" });
  name.input.id = "name";
  Object.assign(start.element, { id: "start", title: "How the entity starts in play" });

  /** @type {HTMLElement | undefined} what had the keyboard before a rename */
  let cameFrom;
  on("rename", () => {
    cameFrom = byId(document.activeElement?.id === "viewport" ? "viewport" : "tree");
    name.input.focus();
    name.input.select();
  });
  name.input.addEventListener("pointerdown", () => (cameFrom = undefined));
  /** @type {HTMLElement} */ (name.input).addEventListener("keydown", (event) => {
    if (event.defaultPrevented) cameFrom?.focus(); // by Enter or Escape
    if (document.activeElement !== name.input || event.key === "Tab") cameFrom = undefined;
  });

  /** @param {string[]} ids */
  function show(ids) {
    if (String(ids) !== String(shown) && document.activeElement === name.input) commitTyping();
    shown = ids;
    const entities = ids.flatMap((id) => state.entities.get(id) ?? []);
    if (entities.length === 0) return;
    const [first] = entities;
    name.show(entities.map((entity) => entity.name));
    name.input.readOnly = !editing() || Boolean(first.missing);
    start.show(entities.map((entity) => entity.start ?? "active"));
    start.element.hidden = state.status.mode !== "edit" || Boolean(first.missing);
    origin.textContent = entities.length > 1 ? "" : originOf(first);
  }

  return { element: h("div", { class: "heading" }, name.input, start.element, origin), show };
}
