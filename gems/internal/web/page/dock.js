// The panel under the viewport: the log, the problems, and what the engine has loaded.

import { attempt, background } from "./connection.js";
import { fill, h } from "./dom.js";
import { problemsPanel } from "./problems.js";
import { on, state } from "./store.js";

/** @import { Engine, LogRecord } from "./protocol.js" */

const keptRecords = 1000;
const pollMilliseconds = 1000;

/** @param {HTMLElement} panel */
export function mountDock(panel) {
  const log = h("div", { id: "log", role: "log", tabindex: 0, "aria-label": "Log" });
  const engine = h("div", { id: "engine", tabindex: 0, "aria-label": "Engine", hidden: true });
  const warnings = h("span", { class: "badge" });
  const countWarnings = () => (warnings.textContent = String(log.querySelectorAll(".warn, .error").length || ""));
  const clear = h("button", { class: "plain" }, "Clear");
  clear.addEventListener("click", () => {
    fill(log);
    countWarnings();
  });

  let lastEngine = "";
  const poll = async () => {
    if (engine.hidden || document.hidden || !state.connected) return;
    const report = await background("engine");
    if (!report || lastEngine === JSON.stringify(report)) return;
    lastEngine = JSON.stringify(report);
    fill(engine, ...engineTables(report));
  };
  setInterval(poll, pollMilliseconds);

  const problems = problemsPanel();
  const recheck = h("button", { class: "plain", hidden: true, onclick: () => attempt("check") }, "Check again");
  const pages = [
    { page: log, title: ["Log", warnings] },
    { page: problems.panel, title: ["Problems", problems.badge] },
    { page: engine, title: ["Gems and buses"] },
  ].map(({ page, title }) => ({ page, tab: h("button", { role: "tab", "aria-controls": page.id, onclick: () => show(page) }, ...title) }));
  const show = (/** @type {HTMLElement} */ chosen) => {
    for (const { page, tab } of pages) {
      page.hidden = page !== chosen;
      tab.ariaSelected = String(page === chosen);
    }
    clear.hidden = log.hidden;
    recheck.hidden = problems.panel.hidden;
    poll();
  };
  show(log);
  fill(panel, h("header", {}, h("div", { role: "tablist" }, ...pages.map(({ tab }) => tab)), h("div", {}, clear, recheck)), ...pages.map(({ page }) => page));

  on("showProblems", () => show(problems.panel));
  on("status", () => {
    pages[1].tab.hidden = state.status.mode === "view";
    if (state.status.unopened) show(problems.panel);
  });

  on("log", (records) => {
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
    log.append(...records.map(logLine));
    while (log.childElementCount > keptRecords) log.firstElementChild?.remove();
    if (following) log.scrollTop = log.scrollHeight;
    countWarnings();
  });
}

/** @param {LogRecord} record */
function logLine({ time, level, text, detail }) {
  return h("div", { class: level.toLowerCase() },
    h("time", {}, new Date(time).toLocaleTimeString("en-GB")), h("b", {}, level), h("span", {}, text, " ", h("i", {}, detail)));
}

/** @param {Engine} engine */
function engineTables({ modules = [], systems = [], buses = [] }) {
  return [
    table(["Gem module", "Linked", "Types"], modules.map((m) => [m.name, m.library || "static", m.components])),
    table(["System component", "Gem"], systems.map((s) => [s.name, s.gem])),
    table(["Bus", "Handlers"], buses.map((b) => [b.name, b.handlers])),
  ];
}

/**
 * @param {string[]} headings
 * @param {(string | number)[][]} rows
 */
function table(headings, rows) {
  return h("table", {},
    h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", {}, text)))),
    h("tbody", {}, ...rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, String(cell)))))));
}
