// One component in the inspector, of each selected entity.

import { attemptEach } from "../connection.js";
import { fill, h } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { editing, state } from "../store.js";
import { fieldRow } from "./fields.js";
import { checkbox, isMixed } from "./scalars.js";
import { parse, stringify } from "./values.js";

/** @import { Component, Details, Field } from "../protocol.js" */

/** @typedef {{entity: string, component: string}} Target */

/** @type {Set<string>} the names of the components that the user has folded */
const folded = new Set();

/**
 * Makes a card. It lasts as long as its component is shown, so that nothing being typed in it is disturbed.
 * @param {string[]} entities
 * @param {Component} first as it is now; later states are given to show
 */
export function componentCard(entities, first) {
  const { name } = first;
  const type = state.types.get(first.type ?? "");
  const targets = [first, ...first.peers ?? []].map(({ key }, i) => ({ entity: entities[i], component: key }));
  const rows = (first.fields ?? type?.fields ?? []).filter((field) => first.values && field.name in first.values).map((field) => propertyRow(field, targets));

  const changeable = editing() && !first.fixed;
  let refresh = () => {};
  const enabled = checkbox(`Enable ${name}`, (edit) => attemptEach(edit(undefined, 0) ? "enable" : "disable", targets).then(() => refresh()));
  enabled.element.title = "Enabled";
  const gem = h("small", {}, type?.gem);
  const badge = h("span", { class: "badge" });
  const obstacles = h("div");
  const stored = h("pre", { tabindex: 0, "aria-label": "Stored data" });
  const element = h("details", { "data-key": first.key, "data-name": name, open: !folded.has(name) },
    h("summary", { title: type?.description },
      icon("chevron"), h("h3", {}, name), gem, badge,
      changeable && first.state !== "unknown" && enabled.element,
      changeable && iconButton("close", `Remove ${name}`, () => attemptEach("remove", targets))),
    obstacles, first.json !== undefined && stored,
    rows.length > 0 && h("fieldset", { disabled: !editing() }, ...rows.map((row) => row.element)));
  element.addEventListener("toggle", () => (element.open ? folded.delete(name) : folded.add(name)));

  let shownObstacles = "";
  /** @type {(details: Details, component: Component) => void} */
  function show(details, component) {
    refresh = () => show(details, component);
    const all = [component, ...component.peers ?? []];
    const states = all.map((each) => each.state);
    const status = isMixed(states) ? "mixed" : component.state;
    element.className = `card ${status}`;
    gem.hidden = status !== "live";
    badge.textContent = status === "live" ? "" : status;
    enabled.show(states.map((each) => each !== "disabled"));
    if (stored.textContent !== (component.json ?? "")) stored.textContent = component.json ?? "";

    if (shownObstacles !== JSON.stringify(component.obstacles ?? [])) {
      shownObstacles = JSON.stringify(component.obstacles ?? []);
      const waiting = targets.filter((_, i) => states[i] === component.state);
      fill(obstacles, ...(component.obstacles ?? []).map(({ text, providers = [] }) => h("div", { class: "obstacle" },
        h("p", {}, icon("warning"), h("span", {}, text)),
        ...providers.map((uuid) => h("button", { onclick: () => attemptEach("add", waiting.map(({ entity }) => ({ entity, type: uuid }))) },
          icon("add"), `Add ${state.types.get(uuid)?.name}`)))));
    }
    for (const row of rows) {
      row.show(all.map((each) => each.values?.[row.name] ?? component.values?.[row.name] ?? ""));
      row.element.classList.toggle("overridden", Boolean(component.overridden?.includes(row.name) || details.overrides?.some((o) => o.entity === details.id && o.component === component.key && o.property === row.name)));
    }
  }
  return { element, show };
}

/**
 * Makes the row of one property. While edits are on their way it shows them, not what the server
 * last said, so that a quick second edit builds on the first.
 * @param {Field} field
 * @param {Target[]} targets
 */
function propertyRow(field, targets) {
  /** @type {string[]} each target's JSON, as the server has it */
  let stored = [];
  /** @type {unknown[]} */
  let values = [];
  let unanswered = 0;
  const showStored = () => unanswered === 0 && row.show((values = stored.map(parse)));
  const row = fieldRow(field, field.name, async (edit) => {
    row.show((values = values.map(edit)));
    unanswered++;
    await attemptEach("set", targets.map((target, i) => ({ ...target, property: field.name, value: stringify(values[i]) })));
    unanswered--;
    showStored();
  });
  return {
    name: field.name,
    element: row.element,
    /** @param {string[]} texts */
    show(texts) {
      stored = texts;
      showStored();
    },
  };
}
