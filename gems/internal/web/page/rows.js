// Which entities the outliner lists, in what order and how deep.

import { ancestors, childrenOf, state } from "./store.js";

export class Rows {
  /** @type {{id: string, depth: number}[] | undefined} */
  #list;
  /** @type {Map<string, boolean>} what the user has opened or closed */
  #open = new Map();
  #query = "";

  get list() {
    return (this.#list ??= this.#query ? this.#matches() : this.#flatten());
  }

  invalidate() {
    this.#list = undefined;
  }

  /** @param {string} text */
  search(text) {
    this.#query = text.trim().toLowerCase();
    this.invalidate();
  }

  /** @param {string} id */
  indexOf(id) {
    return this.list.findIndex((row) => row.id === id);
  }

  /**
   * Prefab instances start closed, unless they are missing, and the rest open.
   * @param {string} id
   * @returns {boolean | undefined} undefined for a row with nothing under it
   */
  isOpen(id) {
    if (this.#query || !state.children.has(id)) return undefined;
    const entity = state.entities.get(id);
    return this.#open.get(id) ?? (!entity?.prefab || Boolean(entity.missing));
  }

  /**
   * @param {string} id
   * @param {boolean} open
   */
  setOpen(id, open) {
    this.#open.set(id, open);
    this.invalidate();
  }

  /** @param {string} id */
  reveal(id) {
    for (const ancestor of ancestors(id)) if (this.isOpen(ancestor) === false) this.setOpen(ancestor, true);
  }

  #matches() {
    return [...state.entities.values()]
      .filter((entity) => entity.name.toLowerCase().includes(this.#query))
      .map(({ id }) => ({ id, depth: 0 }));
  }

  #flatten() {
    const list = [];
    const stack = [childrenOf("").values()];
    while (stack.length > 0) {
      const { value: id, done } = stack[stack.length - 1].next();
      if (done) {
        stack.pop();
        continue;
      }
      list.push({ id, depth: stack.length - 1 });
      if (this.isOpen(id)) stack.push(childrenOf(id).values());
    }
    return list;
  }
}
