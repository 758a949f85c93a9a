// The page's copy of what the server holds, and the selection.

/** @import { ComponentType, Details, Entity, Figure, LogRecord, Problems, Status, Update } from "./protocol.js" */

/**
 * @typedef {object} Events
 * @property {undefined} status
 * @property {undefined} selection
 * @property {undefined} details
 * @property {undefined} tree the hierarchy has changed
 * @property {{reset: boolean, ids: string[]}} entities these have come, changed or gone
 * @property {LogRecord[]} log
 * @property {number} frame
 * @property {string} notice
 * @property {Problems} problems
 * @property {undefined} showProblems
 * @property {undefined} rename the user wants to rename the selection
 * @property {undefined} focus the user wants the selection in view
 * @property {string} place the user wants this prefab in the middle of the view
 * @property {undefined} tools
 */

const events = new EventTarget();

/**
 * @template {keyof Events} E
 * @param {E} name
 * @param {(detail: Events[E]) => void} listener
 */
export function on(name, listener) {
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/**
 * @template {keyof Events} E
 * @param {E} name
 * @param {Events[E]} [detail]
 */
export function emit(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

export const state = {
  connected: false,
  /** @type {Status} */
  status: { project: "", level: "", mode: "view" },
  /** @type {Map<string, ComponentType>} by UUID */
  types: new Map(),
  /** @type {Map<string, Entity>} */
  entities: new Map(),
  /** @type {Map<string, Set<string>>} by parent, with the roots under "" */
  children: new Map(),
  /** @type {Set<string>} in the order selected */
  selection: new Set(),
  /** @type {Details | undefined} */
  details: undefined,
  /** @type {Figure[]} what stands around a prefab that is edited in place */
  surroundings: [],
  /** The viewport's settings. */
  tools: {
    tool: /** @type {"move" | "rotate" | "scale"} */ ("move"),
    local: false,
    snap: false,
    steps: { move: 0.5, rotate: 15, scale: 0.25 },
    view: /** @type {"perspective" | "top" | "front" | "side"} */ ("perspective"),
  },
};

/** @type {string[]} the selection from before play */
let editSelection = [];

export const canOpen = () => state.connected && state.status.mode === "edit";
export const editing = () => canOpen() && state.status.level !== "";
export const playing = () => state.status.mode === "play" || state.status.mode === "pause";

/** Returns the entity that was selected last, which has the gizmo. */
export const current = () => state.entities.get([...state.selection].at(-1) ?? "");

/** @param {Iterable<string>} ids */
export function select(ids) {
  state.selection = new Set([...ids].filter((id) => state.entities.has(id)));
  emit("selection");
}

/**
 * Makes the selection what a right click means: the entity pointed at, with the rest of the selection if it is part of that.
 * @param {string | undefined} id
 */
export function pointAt(id) {
  if (id === undefined) select([]);
  else select(state.selection.has(id) ? [...[...state.selection].filter((other) => other !== id), id] : [id]);
}

/** @param {Partial<typeof state.tools>} settings */
export function setTools(settings) {
  Object.assign(state.tools, settings);
  emit("tools");
}

/** @param {string} id */
export function toggleSelected(id) {
  const ids = new Set(state.selection);
  if (!ids.delete(id)) ids.add(id);
  select(ids);
}

/**
 * Returns the ids of an entity's parent, its parent, and so on.
 * @param {string} id
 */
export function ancestors(id) {
  const found = [];
  for (let up = state.entities.get(id)?.parent; up; up = state.entities.get(up)?.parent) found.push(up);
  return found;
}

/**
 * Returns the id of the outermost instance that an entity is part of, or else its own.
 * @param {string} id
 */
export function wholeOf(id) {
  const instance = `${id.split("/")[0]}/`; // an id is a path, which starts with that instance's alias
  return ancestors(id).findLast((up) => up.startsWith(instance) && state.entities.get(up)?.prefab) ?? id;
}

/**
 * Returns entities with all their descendants.
 * @param {Iterable<string>} ids
 */
export function subtrees(ids) {
  const found = new Set(ids);
  for (const id of found) for (const child of state.children.get(id) ?? []) found.add(child);
  return [...found].flatMap((id) => state.entities.get(id) ?? []);
}

/**
 * Returns the ids of an entity's children, in order.
 * @param {string} parent
 */
export function childrenOf(parent) {
  const all = state.children.get(parent) ?? new Set();
  const firsts = new Set(all);
  for (const id of all) firsts.delete(state.entities.get(id)?.next ?? "");
  const ordered = [];
  for (let id of firsts) {
    for (; all.has(id); id = state.entities.get(id)?.next ?? "") ordered.push(id);
  }
  return ordered;
}

/**
 * Returns ids in the outliner's order.
 * @param {Set<string>} ids
 */
export function inTreeOrder(ids) {
  if (ids.size < 2) return [...ids];
  const ordered = [];
  const stack = childrenOf("").reverse();
  for (let id; (id = stack.pop()) !== undefined;) {
    if (ids.has(id)) ordered.push(id);
    for (const child of childrenOf(id).reverse()) stack.push(child);
  }
  return ordered;
}

/** @param {Update} update */
export function apply(update) {
  const wasPlaying = playing();
  if (update.types) state.types = new Map(update.types.map((type) => [type.uuid, type]));
  if (update.status) state.status = update.status;
  if (update.reset) state.surroundings = update.surroundings ?? [];
  if (update.reset || update.entities || update.removed) applyEntities(update);

  if (playing() && !wasPlaying) editSelection = [...state.selection];
  if (wasPlaying && !playing()) select(editSelection);
  else if (update.reset || update.removed?.some((id) => state.selection.has(id))) select(state.selection);

  if (update.status) emit("status");
  if (update.details) {
    state.details = update.details;
    emit("details");
  }
  if (update.log) emit("log", update.log);
  if (update.frame !== undefined) emit("frame", update.frame);
  if (update.problems) emit("problems", update.problems);
  if (update.notice) emit("notice", update.notice);
}

/** @param {Update} update */
function applyEntities({ reset = false, entities = [], removed = [] }) {
  let reshaped = reset || removed.length > 0;
  if (reset) {
    state.entities.clear();
    state.children.clear();
  }
  for (const id of removed) {
    unlink(state.entities.get(id));
    state.entities.delete(id);
  }
  for (const entity of entities) {
    const old = state.entities.get(entity.id);
    state.entities.set(entity.id, entity);
    reshaped ||= old?.next !== entity.next;
    if (old && old.parent === entity.parent) continue;
    unlink(old);
    const parent = entity.parent ?? "";
    state.children.set(parent, (state.children.get(parent) ?? new Set()).add(entity.id));
    reshaped = true;
  }
  if (reshaped) emit("tree");
  emit("entities", { reset, ids: [...removed, ...entities.map((entity) => entity.id)] });
}

/** @param {Entity | undefined} entity */
function unlink(entity) {
  if (!entity) return;
  const siblings = state.children.get(entity.parent ?? "");
  siblings?.delete(entity.id);
  if (siblings?.size === 0) state.children.delete(entity.parent ?? "");
}
