// Pickers for the properties that name an entity, a prefab or an asset.

import { acceptAssets, isPrefab } from "../assets.js";
import { h } from "../dom.js";
import { fileChoices } from "../files.js";
import { icon } from "../icons.js";
import { choose } from "../menu.js";
import { editing, state } from "../store.js";
import { mixedMark } from "../textfield.js";
import { isMixed } from "./scalars.js";

/** @import { Builder } from "./fields.js" */

/** @param {string} id */
function entityName(id) {
  const entity = state.entities.get(id);
  if (entity) return entity.name || id;
  return state.status.mode === "edit" ? `${id}, in a missing prefab` : "Destroyed entity";
}

function entityChoices() {
  return [...state.entities.values()].map(({ id, parent }) => ({ label: entityName(id), value: id, hint: state.entities.get(parent ?? "")?.name }));
}

/** @type {Builder} */
export function referenceControl({ type: { kind } }, label, commit) {
  const text = h("span");
  const element = h("button", { class: "reference", "aria-label": label },
    icon(kind === "entity" || kind === "prefab" ? kind : "open"), text);
  element.addEventListener("click", async () => {
    const choices = kind === "entity" ? entityChoices() : await fileChoices(kind === "prefab");
    const value = await choose([{ label: "None", value: "" }, ...choices], { at: element, search: `Search for the ${kind}` });
    if (value !== undefined) commit(() => value);
  });
  acceptAssets(element, {
    takes: (path) => editing() && (kind === "asset" || (kind === "prefab" && isPrefab(path))),
    drop: (path) => commit(() => path),
  });
  return {
    element,
    show(values) {
      const [value] = values;
      const name = isMixed(values) ? mixedMark : !value ? "None" : kind === "entity" ? entityName(value) : value;
      if (text.textContent !== name) element.title = text.textContent = name;
      element.classList.toggle("none", !value || isMixed(values));
    },
  };
}
