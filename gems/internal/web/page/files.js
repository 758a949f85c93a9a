// Opening and saving levels, and the questions that keep work from being lost.

import { attempt, Refusal, request } from "./connection.js";
import { ask, askText, toast } from "./dialogs.js";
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
  const answer = await ask("The file has changed on disk",
    `${state.status.level} was changed by another program after you opened it.`,
    ["Cancel", "Overwrite the file", "Load the file"]);
  if (answer === "Load the file") await attempt("open", { path: state.status.level, discard: true });
  return answer === "Overwrite the file" && save(true);
}

export async function open() {
  await leaveFor(await choose(await fileChoices(true), { search: "Open a level or prefab" }), false);
}

export async function createLevel() {
  const file = await askText("New level", "File in the project", "Levels/level/level.prefab", "Create");
  // O3DE lists no level below a folder that holds a prefab, so each gets a folder of its own.
  await leaveFor(file?.replace(/^(Levels)\/([^/]+)(\.prefab)$/i, "$1/$2/$2$3"), true);
}

/**
 * @param {string | undefined} path
 * @param {boolean} create
 */
async function leaveFor(path, create) {
  if (!path) return;
  let discard = false;
  if (state.status.dirty) {
    const answer = await ask("Save your changes?", `${state.status.level} has changes that are not saved.`, ["Save", "Discard", "Cancel"]);
    discard = answer === "Discard";
    if (!discard && !(answer === "Save" && await save())) return;
  }
  await attempt("open", { path, create, discard });
}

/** Offers the project's levels, once, if the editor starts with none open. */
export function offerLevels() {
  let offered = false;
  on("status", () => {
    if (!offered && canOpen() && !state.status.level) open();
    offered ||= state.connected;
  });
}

/** Offers back the work that an earlier run left unsaved. */
export function offerRecovery() {
  let asked = "";
  on("status", async () => {
    const { level, recoverable } = state.status;
    if (!recoverable || !state.connected) asked = "";
    if (!recoverable || !canOpen() || asked === level) return;
    asked = level;
    const answer = await ask("Recover unsaved work?",
      `The editor stopped with changes to ${level} that were not saved.`, ["Recover", "Discard", "Later"]);
    if (answer === "Recover" || answer === "Discard") await attempt("recover", { discard: answer === "Discard" });
  });
}
