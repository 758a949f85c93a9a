// The bar along the top: the level, history and play.

import { actionButton, actions } from "./actions.js";
import { attempt } from "./connection.js";
import { fill, h } from "./dom.js";
import { askToRecover, settleConflict } from "./files.js";
import { icon } from "./icons.js";
import { on, state } from "./store.js";

const modeNames = { edit: "Editing", play: "Playing", pause: "Paused", view: "Live" };

/** Turns a viewer to the world in the page's address, which outlasts a reload of the page or of the game. */
function watchChosenWorld() {
  const world = new URLSearchParams(location.hash.slice(1)).get("world");
  const { level, worlds = [] } = state.status;
  if (state.connected && world !== null && world !== level && worlds.includes(world)) attempt("watch", { world });
}

/** @param {HTMLElement} bar */
export function mountToolbar(bar) {
  const project = h("strong");
  const level = h("span", { class: "level" });
  const worlds = h("select", { "aria-label": "World", hidden: true });
  worlds.addEventListener("change", () => {
    history.replaceState(null, "", `#${new URLSearchParams({ world: worlds.value })}`);
    watchChosenWorld();
  });
  on("status", watchChosenWorld);
  const unsaved = h("span", { id: "unsaved", hidden: true }, "Unsaved");
  const stale = h("button", { id: "stale", hidden: true, onclick: settleConflict }, icon("warning"), "Changed on disk");
  const recover = h("button", { id: "recover", hidden: true, onclick: askToRecover }, icon("undo"), "Earlier work");
  const frame = h("span", { id: "frame" });
  const mode = h("span", { id: "mode", role: "status" }, "Connecting");
  const undo = actionButton(actions.undo, "undo");
  const redo = actionButton(actions.redo, "redo");
  fill(bar,
    h("div", {}, h("img", { src: "logo.svg", alt: "Facet" }), project, level, worlds, unsaved, stale, recover),
    h("div", { class: "transport authoring" },
      actionButton(actions.play, "play"), actionButton(actions.pause, "pause"),
      actionButton(actions.step, "step"), actionButton(actions.stop, "stop")),
    h("div", {}, frame, mode,
      h("div", { class: "authoring" }, undo, redo,
        actionButton(actions.createLevel, "file"), actionButton(actions.open, "open"), actionButton(actions.save, "save")),
      actionButton(actions.help, "help")));

  on("frame", (number) => (frame.textContent = `Frame ${number}`));
  on("status", () => {
    const { status, connected } = state;
    document.title = `${status.dirty ? "• " : ""}${status.level.split("/").at(-1) || status.project} – Facet`;
    document.body.dataset.mode = status.mode;
    document.body.classList.toggle("offline", !connected);
    project.textContent = status.project;
    level.textContent = status.level || (status.unopened ? `${status.unopened} cannot be opened` : "");
    worlds.hidden = (status.worlds ?? []).length < 2;
    level.hidden = !worlds.hidden;
    fill(worlds, ...(status.worlds ?? []).map((name) => h("option", { selected: name === status.level }, name)));
    unsaved.hidden = !status.dirty && !status.outerDirty;
    unsaved.textContent = status.dirty ? "Unsaved" : "Level unsaved";
    recover.hidden = !status.recoverable || status.mode !== "edit";
    stale.hidden = !status.stale;
    frame.hidden = status.mode === "edit";
    mode.textContent = connected ? modeNames[status.mode] : "Reconnecting";
    undo.title = `Undo ${status.undo ?? ""} (${actions.undo.keys[0]})`;
    redo.title = `Redo ${status.redo ?? ""} (${actions.redo.keys[0]})`;
  });
}
