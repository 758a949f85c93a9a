// Everything that a button, a menu or a shortcut can do.

import { attempt, attemptEach, request } from "./connection.js";
import { ask, toast } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { createLevel, fileChoices, open, save } from "./files.js";
import { iconButton } from "./icons.js";
import { choose } from "./menu.js";
import { canDetach, canEnter, canLeave, detach, enter, leave, makePrefab } from "./prefabs.js";
import { canOpen, current, editing, emit, inTreeOrder, on, playing, select, setTools, state, wholeOf } from "./store.js";
import { commitTyping } from "./textfield.js";

/** @import { IconName } from "./icons.js" */

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string[]} [keys] its shortcuts, where Ctrl also stands for Command
 * @property {boolean} [inFields] whether they work while typing
 * @property {boolean} [history] whether they work in a field that has nothing of its own to undo
 * @property {boolean} [sceneOnly] whether they work only in the outliner and the viewport
 * @property {boolean} [repeats] whether a held key or a double click does it again
 * @property {() => boolean} enabled
 * @property {() => unknown} run
 */

const always = () => true;
const hasSelection = () => editing() && state.selection.size > 0;
const selected = () => ({ entities: inTreeOrder(state.selection) });

/** @param {Action} action which is done if it is enabled */
export function perform(action) {
  commitTyping();
  // The page may not have heard yet of the edit that is to be undone.
  if (action.history ? editing() : action.enabled()) action.run();
}

/**
 * Runs a command that makes entities, and selects them.
 * @param {string} command
 * @param {object} args
 */
export async function make(command, args) {
  const ids = await attempt(command, args);
  if (ids) select(ids);
  return Boolean(ids);
}

/** @param {string} parent */
async function create(parent) {
  if (await make("create", { parent, name: "Entity" })) emit("rename");
}

async function placePrefab() {
  const choices = (await fileChoices(true)).filter((choice) => choice.value !== state.status.level);
  const path = await choose(choices, { search: "Place a prefab" });
  if (path) await make("place", { path });
}

async function addComponent() {
  const { entities } = selected();
  const choices = [...state.types.values()]
    .filter((type) => type.addable)
    .map((type) => ({ label: type.name, value: type.uuid, group: type.category, hint: type.gem, description: type.description }))
    .sort((a, b) => a.group.localeCompare(b.group) || a.label.localeCompare(b.label));
  const type = await choose(choices, { at: document.querySelector(".add-component") ?? undefined, search: "Search components" });
  if (type) await attemptEach("add", entities.map((entity) => ({ entity, type })));
}

/** Pastes beside the selection or, where that is part of an instance, beside the instance. */
function paste() {
  return make("paste", { parent: state.entities.get(wholeOf(current()?.id ?? ""))?.parent });
}

function selectAll() {
  select([...state.entities.values()].filter((entity) => entity.parent && !entity.missing && wholeOf(entity.id) === entity.id).map((entity) => entity.id));
}

async function play() {
  await request("play").catch((error) => {
    toast(error.message);
    if (error.code === "problems") emit("showProblems");
  });
  byId("viewport").focus();
}

/** @returns {Promise<string>} */
function help() {
  const pointer = [["Box select", "Drag"], ["Orbit", "Right drag"], ["Pan", "Middle drag"], ["Zoom", "Wheel"], ["Snap, or not", "Hold Ctrl"]];
  const keys = Object.values(actions).flatMap((/** @type {Action} */ a) => (a.keys ? [[a.label, a.keys[0]]] : []));
  const rows = [...keys, ...pointer].map(([label, key]) => h("div", {}, label, h("kbd", {}, key)));
  return ask("Shortcuts", h("div", { class: "shortcuts" }, ...rows), ["Close"]);
}

/** @satisfies {Record<string, Action>} */
export const actions = {
  open: { label: "Open", keys: ["Ctrl+O"], inFields: true, enabled: canOpen, run: open },
  createLevel: { label: "New level", enabled: canOpen, run: createLevel },
  save: { label: "Save", keys: ["Ctrl+S"], inFields: true, enabled: editing, run: () => save() },
  undo: { label: "Undo", keys: ["Ctrl+Z"], history: true, repeats: true, enabled: () => editing() && !!state.status.undo, run: () => attempt("undo") },
  redo: { label: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], history: true, repeats: true, enabled: () => editing() && !!state.status.redo, run: () => attempt("redo") },
  create: { label: "New entity", keys: ["N"], enabled: editing, run: () => create("") },
  createChild: { label: "New child", keys: ["Shift+N"], enabled: hasSelection, run: () => create(current()?.id ?? "") },
  place: { label: "Place prefab", keys: ["P"], enabled: editing, run: placePrefab },
  makePrefab: { label: "Make prefab", enabled: hasSelection, run: () => makePrefab(selected().entities) },
  enter: { label: "Edit prefab", keys: ["O"], enabled: canEnter, run: enter },
  leave: { label: "Leave prefab", keys: ["Shift+O"], enabled: canLeave, run: leave },
  detach: { label: "Detach instance", enabled: canDetach, run: () => detach(selected().entities) },
  addComponent: { label: "Add component", keys: ["Shift+A"], enabled: hasSelection, run: addComponent },
  rename: { label: "Rename", keys: ["F2"], enabled: hasSelection, run: () => emit("rename") },
  duplicate: { label: "Duplicate", keys: ["Ctrl+D"], enabled: hasSelection, run: () => make("duplicate", selected()) },
  delete: { label: "Delete", keys: ["Delete", "Ctrl+Backspace"], sceneOnly: true, enabled: hasSelection, run: () => attempt("delete", selected()) },
  cut: { label: "Cut", keys: ["Ctrl+X"], sceneOnly: true, enabled: hasSelection, run: () => attempt("cut", selected()) },
  copy: { label: "Copy", keys: ["Ctrl+C"], enabled: hasSelection, run: () => attempt("copy", selected()) },
  paste: { label: "Paste", keys: ["Ctrl+V"], enabled: editing, run: paste },
  selectAll: { label: "Select all", keys: ["Ctrl+A"], sceneOnly: true, enabled: editing, run: selectAll },
  move: { label: "Move", keys: ["W"], enabled: editing, run: () => setTools({ tool: "move" }) },
  rotate: { label: "Rotate", keys: ["E"], enabled: editing, run: () => setTools({ tool: "rotate" }) },
  scale: { label: "Scale", keys: ["R"], enabled: editing, run: () => setTools({ tool: "scale" }) },
  space: { label: "World or local axes", keys: ["X"], enabled: editing, run: () => setTools({ local: !state.tools.local }) },
  snap: { label: "Snap", keys: ["S"], enabled: editing, run: () => setTools({ snap: !state.tools.snap }) },
  top: { label: "Top view", keys: ["7"], enabled: always, run: () => setTools({ view: "top" }) },
  front: { label: "Front view", keys: ["1"], enabled: always, run: () => setTools({ view: "front" }) },
  side: { label: "Side view", keys: ["3"], enabled: always, run: () => setTools({ view: "side" }) },
  perspective: { label: "Perspective view", keys: ["5"], enabled: always, run: () => setTools({ view: "perspective" }) },
  frame: { label: "Frame selection", keys: ["F"], enabled: always, run: () => emit("focus") },
  search: { label: "Search entities", keys: ["Ctrl+F"], inFields: true, enabled: always, run: () => byId("search").focus() },
  play: { label: "Play", keys: ["Ctrl+G"], inFields: true, enabled: () => editing() || state.status.mode === "pause", run: play },
  pause: { label: "Pause or resume", keys: ["Ctrl+P"], enabled: playing, run: () => (state.status.mode === "pause" ? play() : attempt("pause")) },
  step: { label: "Step", keys: ["Ctrl+."], repeats: true, enabled: playing, run: () => attempt("step") },
  stop: { label: "Stop", keys: ["Escape"], enabled: playing, run: () => attempt("stop") },
  help: { label: "Shortcuts", keys: ["?", "Shift+?"], enabled: always, run: help },
};

/**
 * Makes a button that is enabled whenever its action is.
 * @param {Action} action
 * @param {IconName} iconName
 */
export function actionButton(action, iconName) {
  const button = iconButton(iconName, action.label, () => perform(action));
  button.toggleAttribute("data-repeats", Boolean(action.repeats));
  if (action.keys) button.title += ` (${action.keys[0]})`;
  const refresh = () => (button.disabled = !action.enabled());
  on("status", refresh);
  on("selection", refresh);
  return button;
}

/** @param {Element | MouseEvent} at */
export async function entityMenu(at) {
  const { create: root, createChild, place, rename, duplicate, makePrefab: prefab, frame, delete: remove } = actions;
  /** @type {Action[]} */
  const offered = [root, createChild, place, rename, actions.cut, actions.copy, actions.paste, duplicate, prefab, actions.enter, actions.detach, frame, remove];
  const choices = offered.filter((a) => a.enabled()).map((value) => ({ label: value.label, hint: value.keys?.[0], value }));
  (await choose(choices, { at }))?.run();
}
