// Line icons on a grid of 16.

import { h } from "./dom.js";

const paths = {
  add: "M8 3v10M3 8h10",
  asset: "M3.5 2h6l3 3v9h-9zM9.5 2v3h3",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  entity: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  error: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6 6l4 4M10 6l-4 4",
  file: "M3.5 2h6l3 3v9h-9zM8 6.5v5M5.5 9h5",
  frame: "M2 5.5V2h3.5M10.5 2H14v3.5M14 10.5V14h-3.5M5.5 14H2v-3.5M7 7h2v2H7z",
  help: "M5.5 6a2.5 2.5 0 1 1 3.6 2.2C8.4 8.6 8 9 8 10M8 12.5v.1",
  level: "M8 2l6 3.2-6 3.2-6-3.2zM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2",
  more: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  move: "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2",
  open: "M2 4h4l1.5 1.5H14V13H2z",
  pause: "M4.5 3h2v10h-2zM9.5 3h2v10h-2z",
  play: "M5 3l8 5-8 5z",
  prefab: "M4.5 3h7L14 6.5 8 14 2 6.5zM2 6.5h12M6 6.5L8 14l2-7.5",
  push: "M3 2.5h10M8 13.5v-8M4.5 9L8 5.5 11.5 9",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  rotate: "M13.3 9.5A5.5 5.5 0 1 1 12.4 4.7M13 1.8v3.4H9.6",
  save: "M3 2.5h8L13.5 5v8.5h-11v-11zM5.5 2.5v3h4v-3M5 13.5V9h6v4.5",
  scale: "M2.5 8.5h5v5h-5zM2.5 6V2.5h4M10 13.5h3.5v-4M9.5 2.5h4v4M13.5 2.5L9 7",
  snap: "M3 2.5h3.2V8a1.8 1.8 0 0 0 3.6 0V2.5H13V8A5 5 0 0 1 3 8zM3 5.3h3.2M9.8 5.3H13",
  step: "M3.5 3.5L10 8l-6.5 4.5zM12.5 3.5v9",
  stop: "M4 4h8v8H4z",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  up: "M4 10l4-4 4 4",
  warning: "M8 2.5l6 11H2zM8 6.5v3M8 11.5v.1",
};

/** @typedef {keyof typeof paths} IconName */

const namespace = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(namespace, "svg");
  const path = document.createElementNS(namespace, "path");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", paths[name]);
  svg.append(path);
  return svg;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return h("button", { class: "quiet", type: "button", title: label, "aria-label": label, onclick }, icon(name));
}
