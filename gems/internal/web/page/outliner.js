// The tree of entities. Only the rows in view exist as elements.

import { actionButton, actions, entityMenu } from "./actions.js";
import { fill, h, oncePerFrame } from "./dom.js";
import { icon } from "./icons.js";
import { acceptDrags, rowOf } from "./reparent.js";
import { Rows } from "./rows.js";
import { current, editing, emit, on, pointAt, select, state, toggleSelected } from "./store.js";

/** @import { Entity } from "./protocol.js" */

const rowHeight = 24;
const spareRows = 6;

const rows = new Rows();
/** @type {Map<string, {element: HTMLElement, look: string}>} */
const shown = new Map();
const content = h("div", { role: "none" });
const tree = h("div", { id: "tree", role: "tree", tabindex: 0, "aria-label": "Entities", "aria-multiselectable": "true" }, content);
const count = h("small");
const refresh = oncePerFrame(render);
/** Where a range selection starts. */
let anchor = "";

/** @param {HTMLElement} panel */
export function mountOutliner(panel) {
  const search = h("input", { id: "search", type: "search", placeholder: "Search entities", "aria-label": "Search entities" });
  fill(panel,
    h("header", {}, h("h2", {}, "Outliner"), count,
      h("div", { class: "authoring" }, actionButton(actions.place, "prefab"), actionButton(actions.create, "add"))),
    search, tree);

  search.addEventListener("input", () => {
    rows.search(search.value);
    refresh();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    selectRow(rows.list[0]?.id, event);
    tree.focus();
  });
  tree.addEventListener("scroll", refresh);
  tree.addEventListener("keydown", navigate);
  tree.addEventListener("click", click);
  tree.addEventListener("dblclick", () => emit("focus"));
  tree.addEventListener("contextmenu", contextMenu);
  new ResizeObserver(refresh).observe(tree);
  acceptDrags(tree);

  on("tree", () => rows.invalidate());
  on("entities", () => {
    if (search.value) rows.invalidate();
    refresh();
  });
  on("selection", reveal);
}

function render() {
  const { list } = rows;
  count.textContent = state.entities.size.toLocaleString("en");
  content.style.height = `${list.length * rowHeight}px`;
  const first = Math.max(0, Math.floor(tree.scrollTop / rowHeight) - spareRows);
  const visible = list.slice(first, first + Math.ceil(tree.clientHeight / rowHeight) + 2 * spareRows);
  const gone = new Set(shown.keys());
  visible.forEach(({ id, depth }, i) => {
    const entity = /** @type {Entity} */ (state.entities.get(id));
    // A row keeps its element, because replacing it would break a click or a drag under way.
    const row = shown.get(id) ?? { element: content.appendChild(h("div", { role: "treeitem", id: `row-${id}`, "data-id": id })), look: "" };
    const look = JSON.stringify([entity.name, entity.prefab, entity.member, entity.missing, entity.pending, entity.start, depth, rows.isOpen(id)]);
    if (row.look !== look) draw(row.element, entity, depth);
    row.look = look;
    row.element.style.top = `${(first + i) * rowHeight}px`;
    row.element.ariaSelected = String(state.selection.has(id));
    row.element.draggable = editing();
    shown.set(id, row);
    gone.delete(id);
  });
  for (const id of gone) {
    shown.get(id)?.element.remove();
    shown.delete(id);
  }
}

/**
 * @param {HTMLElement} row
 * @param {Entity} entity
 * @param {number} depth
 */
function draw(row, entity, depth) {
  const open = rows.isOpen(entity.id);
  const isLevel = !entity.parent && editing();
  row.classList.toggle("instance", Boolean(entity.prefab || entity.member));
  row.classList.toggle("missing", Boolean(entity.missing));
  row.classList.toggle("dormant", Boolean(entity.start));
  row.style.setProperty("--depth", String(Math.min(depth, 12)));
  row.ariaLevel = String(depth + 1);
  row.ariaExpanded = open === undefined ? null : String(open);
  fill(row,
    h("span", { class: "twisty" }, open !== undefined && icon("chevron")),
    icon(isLevel ? "level" : entity.prefab ? "prefab" : "entity"),
    h("span", { class: "name" }, entity.name),
    !!entity.missing && h("small", { title: `${entity.prefab} is missing, or cannot be read` }, "missing"),
    !!entity.start && h("small", {}, entity.start),
    !!entity.pending && h("span", { class: "pending", title: "A component is pending, or has a problem" }, icon("warning")));
}

function reveal() {
  const id = current()?.id;
  refresh();
  if (!state.selection.has(anchor)) anchor = id ?? "";
  if (id === undefined) return tree.removeAttribute("aria-activedescendant");
  tree.setAttribute("aria-activedescendant", `row-${id}`);
  rows.reveal(id);
  const top = rows.indexOf(id) * rowHeight;
  content.style.height = `${rows.list.length * rowHeight}px`;
  if (top >= 0) tree.scrollTop = Math.max(Math.min(tree.scrollTop, top), top + rowHeight - tree.clientHeight);
}

/**
 * @param {string | undefined} id
 * @param {MouseEvent | KeyboardEvent} event
 */
function selectRow(id, event) {
  if (id === undefined) return;
  const [from, to] = [rows.indexOf(anchor), rows.indexOf(id)];
  if (event.shiftKey && from >= 0) {
    const range = rows.list.slice(Math.min(from, to), Math.max(from, to) + 1).map((row) => row.id);
    return select(from < to ? range : range.reverse());
  }
  anchor = id;
  if (event.ctrlKey || event.metaKey) toggleSelected(id);
  else select([id]);
}

/** @param {MouseEvent} event */
function click(event) {
  const id = rowOf(event)?.dataset.id;
  if (id === undefined) return select([]);
  if (!(/** @type {Element} */ (event.target).closest(".twisty"))) return selectRow(id, event);
  rows.setOpen(id, !rows.isOpen(id));
  refresh();
}

/** @param {MouseEvent} event */
function contextMenu(event) {
  event.preventDefault();
  // The menu key points at nothing, and means the selection.
  if (event.button === 2 || event.ctrlKey) pointAt(rowOf(event)?.dataset.id);
  entityMenu(event);
}

/** @param {KeyboardEvent} event */
function navigate(event) {
  const entity = current();
  const id = entity?.id ?? "";
  const at = rows.indexOf(id);
  const page = Math.floor(tree.clientHeight / rowHeight);
  const go = (/** @type {number} */ index) => selectRow(rows.list[Math.max(0, Math.min(index, rows.list.length - 1))]?.id, event);
  /** @type {Record<string, () => void>} */
  const moves = {
    ArrowDown: () => go(at + 1),
    ArrowUp: () => go(at - 1),
    PageDown: () => go(at + page),
    PageUp: () => go(at - page),
    Home: () => go(0),
    End: () => go(Infinity),
    ArrowRight: () => (rows.isOpen(id) === false ? rows.setOpen(id, true) : go(at + 1)),
    ArrowLeft: () => (rows.isOpen(id) ? rows.setOpen(id, false) : selectRow(entity?.parent, event)),
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]();
  refresh();
}
