// The list of the project's assets, and dragging one out of it.

import { background } from "./connection.js";
import { fill, h } from "./dom.js";
import { leaveFor } from "./files.js";
import { icon } from "./icons.js";
import { canOpen, editing, emit, on, state } from "./store.js";

/** More than this are reached by searching. */
const shownAtMost = 200;
const kindsInOrder = ["prefab", "level", "asset"];
/** The project's code and its own set-up, which no designer looks for here. */
const notContent = /\.(go|c|h)$|(^|\/)(\.|go\.(mod|sum|work)$|(project|gem)\.json$)/;

/** @type {string | undefined} the asset being dragged, which a drag event does not tell until the drop */
let dragged;

/** @param {string} path */
export const isPrefab = (path) => /\.prefab$/i.test(path);

/** @param {string} path */
const kindOf = (path) => (!isPrefab(path) ? "asset" : /^Levels\//i.test(path) ? "level" : "prefab");

/** @param {string} path */
export const canPlace = (path) => editing() && isPrefab(path) && path !== state.status.level;

/**
 * @typedef {object} DropTarget
 * @property {(path: string) => boolean} takes
 * @property {(path: string, event: DragEvent) => unknown} drop
 * @property {(event: DragEvent | undefined) => void} [hover] told undefined when the drag leaves or ends
 */

/** @type {(element: HTMLElement, target: DropTarget) => void} */
export function acceptAssets(element, { takes, drop, hover = (/** @type {DragEvent | undefined} */ event) => element.classList.toggle("drop-inside", Boolean(event)) }) {
  /** @type {(type: "dragenter" | "dragover" | "dragleave" | "drop", listener: (path: string, event: DragEvent) => void) => void} */
  const listen = (type, listener) => element.addEventListener(type, (event) => {
    if (dragged === undefined || !takes(dragged)) return;
    event.preventDefault();
    listener(dragged, event);
  });
  listen("dragenter", (_, event) => hover(event));
  listen("dragover", (_, event) => hover(event));
  listen("dragleave", () => hover(undefined));
  listen("drop", (path, event) => {
    hover(undefined);
    drop(path, event);
  });
}

/** @param {string} path */
function assetRow(path) {
  const slash = path.lastIndexOf("/");
  const kind = kindOf(path);
  const use = () => (kind === "level" ? canOpen() && leaveFor(path, false) : canPlace(path) && emit("place", path));
  return h("li", {
    draggable: "true", tabindex: -1, title: path, class: kind, ondblclick: use,
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && use(),
    ondragstart: (/** @type {DragEvent} */ event) => event.dataTransfer?.setData("application/x-facet-asset", (dragged = path)),
    ondragend: () => (dragged = undefined),
  }, icon(kind), h("span", {}, path.slice(slash + 1)), h("small", {}, path.slice(0, Math.max(0, slash))));
}

/** @param {HTMLElement} panel */
export function mountAssets(panel) {
  /** @type {string[]} */
  let paths = [];
  const count = h("small");
  const search = h("input", { type: "search", placeholder: "Search assets", "aria-label": "Search assets", oninput: render });
  const list = h("ul", { "aria-label": "Assets" });
  fill(panel, h("header", {}, h("h2", {}, "Assets"), count), search, list);

  function render() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = paths.filter((path) => words.every((word) => path.toLowerCase().includes(word)));
    const rows = found.slice(0, shownAtMost).map(assetRow);
    if (rows.length > 0) rows[0].tabIndex = 0;
    count.textContent = found.length.toLocaleString("en");
    fill(list, ...rows,
      found.length === 0 && h("li", { class: "empty" }, "Nothing matches"),
      found.length > rows.length && h("li", { class: "empty" }, `${found.length - rows.length} more; search to narrow the list`));
  }

  let asks = 0;
  /** Lists the files, one listing at a time, and once more if it is called meanwhile. */
  async function refresh() {
    if (asks++ > 0) return;
    for (let answered = 0; answered < asks && canOpen();) {
      answered = asks;
      take(await background("files"));
    }
    asks = 0;
  }

  /** @param {string[] | undefined} listed */
  function take(listed) {
    const sorted = listed?.filter((path) => !notContent.test(path)).sort((a, b) => kindsInOrder.indexOf(kindOf(a)) - kindsInOrder.indexOf(kindOf(b)));
    if (!sorted || String(sorted) === String(paths) || dragged !== undefined) return;
    paths = sorted;
    render();
  }

  panel.addEventListener("keydown", (event) => {
    const at = /** @type {Element} */ (event.target);
    const next = { ArrowDown: at === search ? list.firstElementChild : at.nextElementSibling, ArrowUp: at.previousElementSibling ?? search }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  });

  // Listing a large project is slow, so it is done only when files are likely to have changed.
  /** @type {Set<string | undefined>} the prefabs that instances have been seen to have */
  const seen = new Set([undefined]);
  on("entities", ({ reset, ids }) => {
    const before = seen.size;
    for (const id of ids) seen.add(state.entities.get(id)?.prefab);
    if (reset || seen.size > before) refresh();
  });
  window.addEventListener("focus", refresh);
  search.addEventListener("focus", refresh);
}
