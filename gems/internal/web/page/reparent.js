// Dragging onto the outliner's rows: onto a row to make it the parent, or to its edge to go beside it.

import { make } from "./actions.js";
import { acceptAssets, canPlace } from "./assets.js";
import { attempt } from "./connection.js";
import { inTreeOrder, select, state } from "./store.js";

/** @param {Event} event */
export function rowOf(event) {
  return /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-id]"));
}

/** @param {DragEvent} event */
function destination(event) {
  const row = rowOf(event);
  const entity = state.entities.get(row?.dataset.id ?? "");
  if (!row || !entity) return { side: "inside", parent: "" };
  const height = (event.clientY - row.getBoundingClientRect().top) / row.offsetHeight;
  if (entity.parent && height < 0.25) return { side: "before", parent: entity.parent, before: entity.id };
  if (entity.parent && height > 0.75 && row.ariaExpanded !== "true") return { side: "after", parent: entity.parent, before: entity.next };
  return { side: "inside", parent: entity.id };
}

/** @param {HTMLElement} tree */
export function acceptDrags(tree) {
  /** @type {string[]} */
  let dragged = [];
  let unmark = () => {};
  /** @type {(event: DragEvent, side: string) => void} */
  function mark(event, side) {
    const target = rowOf(event) ?? tree;
    target.classList.add(`drop-${side}`);
    unmark = () => target.classList.remove(`drop-${side}`);
  }

  // A row that scrolls out of view is removed and sends no dragend, so the drag's data says whose it is.
  const type = "application/x-facet-entity";
  const isOurs = (/** @type {DragEvent} */ event) => dragged.length > 0 && event.dataTransfer?.types.includes(type);
  tree.addEventListener("dragstart", (event) => {
    const id = rowOf(event)?.dataset.id ?? "";
    dragged = state.selection.has(id) ? inTreeOrder(state.selection) : [id];
    event.dataTransfer?.setData(type, id);
  });
  tree.addEventListener("dragenter", (event) => isOurs(event) && event.preventDefault());
  tree.addEventListener("dragover", (event) => {
    const { side, parent } = destination(event);
    unmark();
    if (!isOurs(event) || dragged.includes(parent)) return;
    event.preventDefault();
    mark(event, side);
  });
  tree.addEventListener("dragleave", () => unmark());
  tree.addEventListener("drop", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    const { parent, before } = destination(event);
    unmark();
    select(dragged);
    attempt("reparent", { entities: dragged, parent, before });
  });
  tree.addEventListener("dragend", () => (dragged = []));

  acceptAssets(tree, {
    takes: canPlace,
    hover(event) {
      unmark();
      if (event) mark(event, "inside");
    },
    drop(path, event) {
      tree.focus();
      make("place", { path, parent: rowOf(event)?.dataset.id });
    },
  });
}
