// Shows the selected entities.

import { actions, entityMenu } from "../actions.js";
import { background } from "../connection.js";
import { fill, h } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { editing, on, state } from "../store.js";
import { commitTyping } from "../textfield.js";
import { componentCard } from "./card.js";
import { inspectorHeading } from "./heading.js";
import { overrideList } from "./overrides.js";

/** @import { Details } from "../protocol.js" */

const heading = inspectorHeading();
const components = h("div");
// The overrides come last, so that a first one does not move the fields from under the pointer.
const overrideBox = h("div");
const unshared = h("p", { class: "empty" }, "Components that only some of these entities have are not shown.");
const cards = h("div", { class: "cards" }, components, unshared, overrideBox);
const add = h("button", { class: "add-component", onclick: actions.addComponent.run }, icon("add"), "Add component");
const nothing = h("p", { class: "empty" }, "Select an entity in the outliner or the viewport.");
const count = h("small");

/** @type {Map<string, ReturnType<typeof componentCard>>} by what each was made for */
let built = new Map();
/** The entities that the cards are of. */
let builtFor = "";
let shownOverrides = "";

/** Returns the ids to inspect, the last selected first. In a running world it is only that one. */
const inspected = () => [...state.selection].reverse().slice(0, state.status.mode === "edit" ? Infinity : 1);

/** @param {HTMLElement} panel */
export function mountInspector(panel) {
  const more = iconButton("more", "Entity actions", () => entityMenu(more));
  fill(panel, h("header", {}, h("h2", {}, "Inspector"), count, more), h("div", { class: "scroll" }, nothing, heading.element, cards, add));

  on("selection", () => {
    const [entity = "", ...entities] = inspected();
    commitTyping();
    background("inspect", { entity, entities });
    render();
  });
  on("details", render);
  on("status", render);
  on("entities", render); // a reference shows the name of what it leads to
  render();
}

function render() {
  const ids = inspected();
  const { details, selection } = state;
  nothing.hidden = ids.length > 0;
  heading.element.hidden = cards.hidden = ids.length === 0;
  add.hidden = ids.length === 0 || ids.some((id) => state.entities.get(id)?.missing) || state.status.mode !== "edit";
  count.textContent = selection.size < 2 ? "" : `${ids.length < selection.size ? "last of " : ""}${selection.size.toLocaleString("en")} selected`;
  heading.show(ids);
  // The last cards stay until the next ones come, so that the panel does not flicker.
  cards.inert = !details || String([details.id, ...details.others ?? []]) !== String(ids);
  if (details && !cards.inert) showCards(ids, details);
}

/** @type {(ids: string[], details: Details) => void} */
function showCards(ids, details) {
  const same = builtFor === String(ids);
  const before = same ? built : new Map();
  const keysBefore = [...before.values()].map((card) => card.element.dataset.key);
  builtFor = String(ids);
  built = new Map(details.components.map((component) => {
    const { key, type = "", values = {}, peers = [] } = component;
    const purpose = JSON.stringify([editing(), key, peers.map((peer) => peer.key), state.types.get(type), component.fields, Object.keys(values)]); // new code changes a type
    const card = before.get(purpose) ?? componentCard(ids, component);
    card.show(details, component);
    return [purpose, card];
  }));

  // Moving an element takes the focus from it, so those that stay are not touched.
  const wanted = [...built.values()].map((card) => /** @type {Element} */ (card.element));
  for (const old of [...components.children]) if (!wanted.includes(old)) old.remove();
  wanted.forEach((element, i) => element !== components.children[i] && components.insertBefore(element, components.children[i] ?? null));
  // A component that has just been added may be out of sight.
  if (same && editing()) wanted.find((_, i) => !keysBefore.includes(details.components[i].key))?.scrollIntoView({ block: "nearest" });

  unshared.hidden = !details.unshared;
  const listed = ids.length === 1 ? details.overrides : undefined;
  if (shownOverrides === JSON.stringify([details.id, listed])) return;
  shownOverrides = JSON.stringify([details.id, listed]);
  fill(overrideBox, listed && overrideList(details.id, listed));
}
