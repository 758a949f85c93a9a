// Questions and notices.

import { byId, h } from "./dom.js";
import { icon } from "./icons.js";

const toastMilliseconds = 7000;

/** @param {string} text */
export function toast(text) {
  if ([...byId("toasts").children].some((other) => other.textContent === text)) return;
  const element = h("div", { class: "toast" }, icon("warning"), h("span", {}, text));
  element.addEventListener("click", () => element.remove());
  byId("toasts").append(element);
  setTimeout(() => element.remove(), toastMilliseconds);
}

/**
 * Asks a question. The first answer is the one that Enter gives.
 * @param {string} title
 * @param {Node | string} body
 * @param {string[]} answers
 * @returns {Promise<string>} the answer, or "" after Escape
 */
export function ask(title, body, answers) {
  const buttons = answers.map((value, i) => h("button", { value, class: i === 0 ? "primary" : undefined }, value));
  const dialog = h("dialog", { class: "question", "aria-label": title },
    h("form", { method: "dialog" }, h("h2", {}, title), h("div", {}, body), h("footer", {}, ...buttons)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue);
  }));
}

/**
 * Makes a list for a question, with each run of equal lines as one.
 * @param {string[]} lines
 */
export function listOf(lines) {
  const shownAtMost = 100;
  /** @type {{text: string, count: number}[]} */
  const runs = [];
  for (const text of lines) {
    if (runs.at(-1)?.text === text) runs[runs.length - 1].count++;
    else runs.push({ text, count: 1 });
  }
  return h("ul", {}, ...runs.slice(0, shownAtMost).map(({ text, count }) => h("li", {}, count > 1 ? `${text} (${count} times)` : text)),
    runs.length > shownAtMost && h("li", {}, `and ${runs.length - shownAtMost} more`));
}

/**
 * Asks for a line of text.
 * @param {string} title
 * @param {string} label
 * @param {string} value what the field starts with
 * @param {string} verb
 * @returns {Promise<string | undefined>}
 */
export async function askText(title, label, value, verb) {
  const input = h("input", { value, spellcheck: "false" });
  const answer = await ask(title, h("label", {}, label, input), [verb, "Cancel"]);
  return answer === verb ? input.value : undefined;
}
