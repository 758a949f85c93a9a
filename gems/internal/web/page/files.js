// Opening and saving levels, and the questions that keep work from being lost.

import { attempt, Refusal, request } from "./connection.js";
import { ask, askText, listOf, toast } from "./dialogs.js";
import { h } from "./dom.js";
import { choose } from "./menu.js";
import { canOpen, on, state } from "./store.js";

/** @import { Choice } from "./menu.js" */

/**
 * Lists the project's files, by folder.
 * @param {boolean} prefabs whether to list only those
 * @returns {Promise<Choice<string>[]>}
 */
export async function fileChoices(prefabs) {
  /** @type {string[]} */
  const paths = (await attempt("files", { prefabs })) ?? [];
  return paths
    .map((value) => {
      const slash = value.lastIndexOf("/");
      return { value, label: value.slice(slash + 1), group: value.slice(0, slash + 1) };
    })
    .sort((a, b) => a.group.localeCompare(b.group));
}

/** @returns {Promise<boolean>} whether the level was saved */
export async function save(overwrite = false) {
  try {
    await request("save", { overwrite });
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "stale") return settleConflict();
    toast(error.message);
    return false;
  }
}

export async function settleConflict() {
  /** @type {string[]} */
  const steps = state.status.dirty ? (await attempt("unsaved")) ?? [] : [];
  const body = h("div", {},
    h("p", {}, `${state.status.level} was changed by another program after you opened it.`),
    !!state.status.dirty && h("p", {}, "Loading it takes away your unsaved changes. Undo brings them back, and they are kept for recovery."),
    steps.length > 0 && listOf(steps));
  const answer = await ask("The file has changed on disk", body, ["Cancel", "Overwrite the file", "Load the file"]);
  if (answer === "Load the file") await attempt("reload");
  return answer === "Overwrite the file" && save(true);
}

export async function open() {
  await leaveFor(await choose(await fileChoices(true), { search: "Open a level or prefab" }), false);
}

export async function createLevel() {
  const file = await askText("New level", "File in the project", "Levels/level/level.prefab", "Create");
  // O3DE lists no level below a folder that holds a prefab, so each gets a folder of its own.
  await leaveFor(file?.replace(/^(Levels)\/([^/]+?)(\.prefab)?$/i, "$1/$2/$2.prefab"), true);
}

/**
 * @param {string | undefined} path
 * @param {boolean} create
 */
export async function leaveFor(path, create) {
  const discard = path ? await settleChanges(true) : undefined;
  if (discard !== undefined) await attempt("open", { path, create, discard });
}

/**
 * Asks what to do with the unsaved changes of a file that is about to be left, and saves them if told to.
 * @param {boolean} all whether the files around a prefab that is edited in place are left too
 * @returns {Promise<boolean | undefined>} whether to discard them, or undefined to stay
 */
export async function settleChanges(all) {
  const { level, dirty, outer = [] } = state.status;
  const outerDirty = all && state.status.outerDirty;
  if (!dirty && !outerDirty) return false;
  const files = [dirty && level, outerDirty && outer.join(" or ")].filter(Boolean).join(", and to ");
  const answer = await ask("Save your changes?", `There are changes to ${files} that are not saved.`, ["Save", "Discard", "Cancel"]);
  if (answer !== "Save") return answer === "Discard" || undefined;
  if (dirty && !await save()) return undefined;
  if (outerDirty) await attempt("saveOuter");
  return all && state.status.outerDirty ? undefined : false;
}

/** Offers the project's levels, once, if the editor starts with none open. */
export function offerLevels() {
  let offered = false;
  on("status", () => {
    if (!offered && canOpen() && !state.status.level && !state.status.unopened) open();
    offered ||= state.connected;
  });
}

export async function askToRecover() {
  const { level, dirty } = state.status;
  const body = h("div", {},
    h("p", {}, `There are earlier changes to ${level} that were never saved.`),
    !!dirty && h("p", {}, "They take the place of the changes that you have made since. Undo brings those back, and they are kept for recovery."));
  const answer = await ask("Recover unsaved work?", body, ["Recover", "Discard", "Later"]);
  if (answer === "Recover") await attempt("recover");
  if (answer === "Discard") await attempt("recover", { discard: true });
}

/** Offers back, as a level opens, the work that an earlier run left unsaved. */
export function offerRecovery() {
  /** @type {Set<string>} the levels that have been shown. The toolbar goes on offering their work. */
  const shown = new Set();
  let restarted = false;
  on("status", () => {
    const { level, recoverable, dirty } = state.status;
    restarted ||= !state.connected;
    if (!canOpen()) return;
    if (restarted && !dirty) shown.clear(); // the editor has not gone on with its work by itself
    restarted = false;
    if (recoverable && !shown.has(level)) askToRecover();
    shown.add(level);
  });
}
