// Making and detaching instances, and editing a prefab in place.

import { attempt, Refusal, request } from "./connection.js";
import { ask, askText, listOf, toast } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { settleChanges } from "./files.js";
import { icon } from "./icons.js";
import { current, editing, on, select, state } from "./store.js";

/** @import { Entity } from "./protocol.js" */

/** @param {Entity | undefined} entity */
const inInstance = (entity) => Boolean(entity && !entity.missing && (entity.prefab || entity.member));

/** @param {Entity | undefined} entity which is true of the root of an instance that the open file itself places */
const isPlaced = (entity) => Boolean(entity?.prefab && !entity.missing && entity.id.split("/").length === 2);

export const canEnter = () => editing() && inInstance(current());
export const canLeave = () => editing() && Boolean(state.status.outer);
export const canDetach = () => editing() && state.selection.size > 0 && [...state.selection].every((id) => isPlaced(state.entities.get(id)));

/**
 * Runs a command that gives entities new identities, after asking if other files depend on the old ones.
 * @param {string} command
 * @param {object} args
 * @param {string} verb
 */
async function replaceEntities(command, args, verb) {
  try {
    select(await request(command, args));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code !== "breaks") return toast(error.message);
    const body = h("div", {}, h("p", {}, `Other files use these entities of ${state.status.level}. Once you save it, these will stop working:`),
      listOf(error.message.split("\n")));
    const go = `${verb} anyway`;
    if (await ask("This breaks other files", body, ["Cancel", go]) === go) await replaceEntities(command, { ...args, force: true }, verb);
  }
}

/** @param {string[]} entities */
export async function makePrefab(entities) {
  const path = await askText("Make a prefab", "File in the project", `Prefabs/${current()?.name}.prefab`, "Make");
  if (path) await replaceEntities("makePrefab", { entities, path }, "Make");
}

/** @param {string[]} entities */
export const detach = (entities) => replaceEntities("detach", { entities }, "Detach");

export async function enter() {
  await attempt("enter", { entity: current()?.id });
}

/** @returns {Promise<boolean>} whether the prefab was left */
export async function leave() {
  const discard = await settleChanges(false);
  const ids = discard === undefined ? undefined : await attempt("leave", { discard });
  if (ids) select(ids);
  return Boolean(ids);
}

/** @param {string} path */
const shortName = (path) => path.slice(path.lastIndexOf("/") + 1).replace(/\.prefab$/i, "");

/**
 * Shows the way back while a prefab is edited in place.
 * @param {HTMLElement} viewport
 */
export function mountTrail(viewport) {
  const trail = h("nav", { id: "trail", "aria-label": "Open prefabs", hidden: true });
  viewport.append(trail);
  let shown = "";
  on("status", () => {
    const { outer = [], level } = state.status;
    trail.hidden = outer.length === 0 || !editing();
    if (shown === String([outer, level])) return;
    shown = String([outer, level]);
    const backTo = async (/** @type {number} */ depth) => {
      while ((state.status.outer?.length ?? 0) > depth && await leave());
    };
    fill(trail,
      ...outer.flatMap((path, i) => [h("button", { class: "plain", title: `Back to ${path}`, onclick: () => backTo(i) }, shortName(path)), icon("chevron")]),
      icon("prefab"), h("strong", { title: level }, shortName(level)), h("small", {}, "Changes apply to every instance"));
  });
}
