// The list of what is wrong with the level, the project and its code. A click goes to the cause.

import { ask } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { leaveFor } from "./files.js";
import { icon } from "./icons.js";
import { editing, emit, on, select, state } from "./store.js";

/** @import { Problem } from "./protocol.js" */

/** Returns the panel, and the count for its tab. */
export function problemsPanel() {
  const panel = h("div", { id: "problems", "aria-label": "Problems", hidden: true }, h("p", { class: "empty" }, "Checking…"));
  const badge = h("span", { class: "badge" });
  on("problems", ({ rows, more, errors, warnings }) => {
    badge.textContent = String(errors + warnings || "");
    badge.classList.toggle("error", errors > 0);
    fill(panel, ...rows.map(row),
      rows.length === 0 && h("p", { class: "empty" }, "No problems were found."),
      !!more && h("p", { class: "empty" }, `${more.toLocaleString("en")} more; facet check lists them all`));
  });
  on("details", showComponent);
  return { panel, badge };
}

/** @param {Problem} problem */
function row(problem) {
  const { severity, text, cure, where } = problem;
  return h("button", { class: `problem ${severity}`, title: [text, cure].filter(Boolean).join("\n"), onclick: () => goTo(problem) },
    icon(severity === "error" ? "error" : severity === "warning" ? "warning" : "help"),
    h("span", {}, text, !!cure && h("i", {}, ` · ${cure}`)), h("small", { title: where }, where));
}

/** @type {Problem | undefined} the one whose component is to be shown, once its card is there */
let awaited;

/** @param {Problem} problem */
async function goTo(problem) {
  const { level, entity } = problem;
  if (!entity) return showFile(problem);
  if (level) await leaveFor(level, false);
  if (!editing() || (level && level !== state.status.level)) return;
  awaited = problem;
  select([entity]);
  emit("focus");
}

function showComponent() {
  if (!awaited || state.details?.id !== awaited.entity) return;
  const key = awaited.component;
  awaited = undefined;
  requestAnimationFrame(() => {
    const card = [...document.querySelectorAll("details")].find((element) => key !== undefined && element.dataset.key === key);
    if (!card) return;
    card.open = true;
    card.scrollIntoView({ block: "nearest" });
    card.animate({ boxShadow: ["0 0 0 2px #ffc24a", "0 0 0 2px #ffc24a00"] }, 1500);
  });
}

/** @param {Problem} problem */
function showFile({ text, cure, where, line, excerpt }) {
  const lines = excerpt?.lines.map((content, i) =>
    h("div", { class: excerpt.first + i === line ? "cause" : undefined }, h("small", {}, String(excerpt.first + i)), content));
  return ask(where || "Problem",
    h("div", { class: "finding" }, h("p", {}, text), lines && h("pre", {}, ...lines), !!cure && h("p", {}, h("i", {}, cure))), ["Close"]);
}
