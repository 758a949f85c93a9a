// Chooses the control for a property, and builds those that hold other controls.

import { fill, h, spaced } from "../dom.js";
import { iconButton } from "../icons.js";
import { emit } from "../store.js";
import { colorControl, numberControl, partOf, rotationControl, vectorControl } from "./numbers.js";
import { referenceControl } from "./references.js";
import { boolControl, enumControl, isMixed, textControl } from "./scalars.js";
import { stringify } from "./values.js";

/** @import { Field, Schema } from "../protocol.js" */

/**
 * A control shows a value for each selected entity. It commits an edit, not a value: a function
 * that is given each entity's value and index. So what the user did not touch stays as each had it.
 * @typedef {{element: HTMLElement, show: (values: any[]) => void}} Control
 */
/** @typedef {(edit: (value: any, index: number) => any) => void} Commit */
/** @typedef {(field: Field, label: string, commit: Commit) => Control} Builder */

/** @type {Record<string, Builder>} */
const builders = {
  bool: boolControl,
  int: numberControl,
  uint: numberControl,
  float: numberControl,
  duration: numberControl,
  string: textControl,
  enum: enumControl,
  vec2: vectorControl,
  vec3: vectorControl,
  quat: rotationControl,
  color: colorControl,
  entity: referenceControl,
  prefab: referenceControl,
  asset: referenceControl,
  list: listControl,
  map: mapControl,
  struct: structControl,
  json: jsonControl,
};

/** A list or a map shows this many more items each time that it is asked to. */
const pageSize = 100;

/**
 * Puts a control beside its name, or under it if it holds others.
 * @type {Builder}
 */
export function fieldRow(field, label, commit) {
  const { element, show } = builders[field.type.kind](field, label, commit);
  const nested = ["list", "map", "struct"].includes(field.type.kind);
  const words = spaced(field.name);
  const caption = h("span", { class: field.state ? "caption state" : "caption", title: field.doc ? `${words}: ${field.doc}` : words }, words);
  return { element: h("div", { class: nested ? "field nested" : "field" }, caption, element), show };
}

/**
 * Returns what commits one member of an object.
 * @type {(commit: Commit, name: () => string) => Commit}
 */
const memberOf = (commit, name) => (edit) => commit((whole, i) => ({ ...whole, [name()]: edit(whole[name()], i) }));

/** @type {Builder} */
function structControl(field, label, commit) {
  const fields = field.type.fields ?? [];
  const rows = fields.map((member) => fieldRow(member, `${label} ${member.name}`, memberOf(commit, () => member.name)));
  return {
    element: h("div", { class: "group" }, ...rows.map((row) => row.element)),
    show: (values) => rows.forEach((row, i) => {
      const { name } = fields[i];
      row.element.hidden = !(name in values[0]);
      if (!row.element.hidden) row.show(values.map((value) => value[name]));
    }),
  };
}

/**
 * Shows a value that has no fixed shape, and so no control.
 * @type {Builder}
 */
function jsonControl(field, label) {
  const element = h("code", { "aria-label": label });
  return { element, show: (values) => { element.textContent = stringify(values[0]); } };
}

/**
 * Shows the items that all the entities' lists are long enough to have.
 * @type {Builder}
 */
function listControl(field, label, commit) {
  const type = /** @type {Schema} */ (field.type.elem);
  const add = field.type.fixed ? undefined : () => commit((items) => [...items, type.zero]);
  const { element, show } = collection(label, add, (i) => {
    const name = `${label} ${i}`;
    const control = builders[type.kind]({ ...field, type }, name, partOf(commit, i));
    const raise = iconButton("up", `Move ${name} up`, () => commit((items) => items.toSpliced(i - 1, 2, items[i], items[i - 1])));
    raise.disabled = i === 0;
    const remove = add && iconButton("close", `Remove ${name}`, () => commit((items) => items.toSpliced(i, 1)));
    return {
      element: h("div", { class: "item" }, h("small", {}, String(i)), control.element, raise, remove),
      show: (lists) => control.show(lists.map((items) => items[i])),
    };
  });
  return {
    element,
    show(lists) {
      const sizes = lists.map((items) => items.length);
      show(lists, sizes.reduce((a, b) => Math.min(a, b)), isMixed(sizes));
    },
  };
}

/**
 * Shows the keys that all the entities' maps have. A row keeps its place for as long as it is shown, whatever its key.
 * @type {Builder}
 */
function mapControl(field, label, commit) {
  const keyType = /** @type {Schema} */ (field.type.key);
  const type = /** @type {Schema} */ (field.type.elem);
  /** @type {string[]} by row */
  let keys = [];
  /** @type {Record<string, unknown>[]} */
  let maps = [];
  const taken = (/** @type {string} */ key) => maps.some((map) => Object.hasOwn(map, key));
  const keyValue = (/** @type {string} */ key) => (keyType.kind === "int" || keyType.kind === "uint" ? BigInt(key) : key);
  const without = (/** @type {object} */ map, /** @type {string} */ key) => Object.fromEntries(Object.entries(map).filter(([other]) => other !== key));

  function add() {
    const key = freeKey(keyType, taken);
    if (key === undefined) emit("notice", `${label} has every possible key already.`);
    else commit((map) => ({ ...map, [key]: type.zero }));
  }

  const { element, show } = collection(label, add, (i) => {
    const name = `${label} ${i}`;
    const keyControl = builders[keyType.kind]({ name: "Key", type: keyType }, `${name} key`, (edit) => {
      const [from, to] = [keys[i], String(edit(keyValue(keys[i]), 0))];
      if (!taken(to)) return commit((map) => ({ ...without(map, from), [to]: map[from] }));
      if (to !== from) emit("notice", `${label} has that key already.`);
      return keyControl.show([keyValue(from)]);
    });
    const control = builders[type.kind]({ ...field, type }, name, memberOf(commit, () => keys[i]));
    const remove = iconButton("close", `Remove ${name}`, () => commit((map) => without(map, keys[i])));
    return {
      element: h("div", { class: "item" }, h("div", { class: "pair" }, keyControl.element, control.element), remove),
      show() {
        keyControl.show([keyValue(keys[i])]);
        control.show(maps.map((map) => map[keys[i]]));
      },
    };
  });
  return {
    element,
    show(next) {
      maps = next;
      const shared = new Set(Object.keys(maps[0]).filter((key) => maps.every((map) => Object.hasOwn(map, key))));
      const old = new Set(keys);
      // A new key takes the row of one that has gone, since that is how a renamed one looks.
      const fresh = [...shared].filter((key) => !old.has(key));
      keys = keys.flatMap((key) => (shared.has(key) ? [key] : fresh.splice(0, 1))).concat(fresh);
      show(maps, keys.length, maps.some((map) => Object.keys(map).length > keys.length));
    },
  };
}

/**
 * @param {Schema} type
 * @param {(key: string) => boolean} taken
 */
function freeKey(type, taken) {
  if (type.names) return type.names.find((name) => !taken(name));
  for (let n = 1; ; n++) {
    const key = type.kind === "int" || type.kind === "uint" ? String(n) : `key${n}`;
    if (!taken(key)) return key;
  }
}

/**
 * Makes the rows of a list or a map, as far as they are shown.
 * @param {string} label
 * @param {(() => void) | undefined} add
 * @param {(index: number) => Control} makeRow
 */
function collection(label, add, makeRow) {
  /** @type {Control[]} */
  const rows = [];
  let limit = pageSize;
  let refresh = () => {};
  const list = h("div");
  const count = h("small");
  const more = h("button", {
    onclick: () => {
      limit += pageSize;
      refresh();
    },
  }, "Show more");
  const adder = add && iconButton("add", `Add to ${label}`, add);
  adder?.toggleAttribute("data-repeats");

  /** @type {(values: any[], shared: number, mixed: boolean) => void} */
  function show(values, shared, mixed) {
    refresh = () => show(values, shared, mixed);
    const length = Math.min(shared, limit);
    while (rows.length > length) rows.pop()?.element.remove();
    while (rows.length < length) {
      const row = makeRow(rows.length);
      rows.push(row);
      list.append(row.element);
    }
    for (const row of rows) row.show(values);
    more.hidden = length === shared;
    fill(count, `${shared} ${shared === 1 ? "item" : "items"}${mixed ? " in common" : ""}`);
  }

  return { element: h("div", { class: "group" }, h("div", { class: "tally" }, count, adder), list, more), show };
}
