// A pop-up list of choices, with groups and search.

import { fill, h } from "./dom.js";

/**
 * @template T
 * @typedef {{label: string, value: T, group?: string, hint?: string, description?: string}} Choice
 */

/** More than this are reached by searching. */
const shownAtMost = 200;

/**
 * @template T
 * @param {Choice<T>[]} choices with those of one group together
 * @param {{at?: Element | MouseEvent, search?: string}} options where it opens, and the search field's prompt if it has one
 * @returns {Promise<T | undefined>}
 */
export function choose(choices, { at, search }) {
  /** @type {PromiseWithResolvers<T | undefined>} */
  const { promise, resolve } = Promise.withResolvers();
  /** @type {HTMLElement[]} */
  let rows = [];
  let active = 0;
  const list = h("div", { class: "choices", id: "choices", role: "listbox", tabindex: search ? undefined : 0, "aria-label": search ?? "Actions" });
  const input = h("input", { placeholder: search, "aria-label": search, role: "combobox", "aria-controls": "choices", "aria-expanded": "true", oninput: show });
  const dialog = h("dialog", { class: search ? "menu wide" : "menu", onkeydown: navigate }, search !== undefined && input, list);

  function show() {
    const words = input.value.toLowerCase().split(/\s+/);
    const matches = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const found = choices.filter((c) => matches(`${c.label} ${c.group ?? ""} ${c.hint ?? ""}`));
    const shown = found.slice(0, shownAtMost);
    rows = shown.map((choice, i) => h("div", {
      role: "option", id: `choice-${i}`, onpointermove: () => activate(i),
      onclick: () => {
        dialog.close();
        resolve(choice.value); // now, since the next key press may come before the close event
      },
    }, h("span", {}, choice.label), h("small", {}, choice.hint), !!choice.description && h("p", {}, choice.description)));
    fill(list,
      ...shown.flatMap(({ group }, i) => [group !== shown[i - 1]?.group && h("h3", {}, group), rows[i]]),
      found.length === 0 && h("p", { class: "empty" }, "Nothing matches"),
      found.length > shown.length && h("p", { class: "empty" }, `${found.length - shown.length} more; type to narrow the list`));
    activate(Math.max(0, shown.findIndex((c) => matches(c.label))));
  }

  /** @param {number} index */
  function activate(index) {
    rows[active]?.removeAttribute("aria-selected");
    active = index;
    rows[active]?.setAttribute("aria-selected", "true");
    rows[active]?.scrollIntoView({ block: "nearest" });
    (search ? input : list).setAttribute("aria-activedescendant", `choice-${active}`);
  }

  /** @param {KeyboardEvent} event */
  function navigate(event) {
    if (event.key === "Enter") rows[active]?.click();
    else if (event.key === "ArrowDown") activate((active + 1) % rows.length);
    else if (event.key === "ArrowUp") activate((active + rows.length - 1) % rows.length);
    else return;
    event.preventDefault();
  }

  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  show();
  dialog.showModal();
  place(dialog, at);
  dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(undefined);
  });
  return promise;
}

/**
 * @param {HTMLElement} menu
 * @param {Element | MouseEvent} [at]
 */
function place(menu, at) {
  const margin = 8;
  let [x, y] = [(innerWidth - menu.offsetWidth) / 2, 64];
  if (at instanceof MouseEvent) [x, y] = [at.clientX, at.clientY];
  else if (at) [x, y] = [at.getBoundingClientRect().left, at.getBoundingClientRect().bottom + 4];
  menu.style.left = `${Math.max(margin, Math.min(x, innerWidth - menu.offsetWidth - margin))}px`;
  menu.style.top = `${Math.max(margin, Math.min(y, innerHeight - menu.offsetHeight - margin))}px`;
}
