// A button's first click may put something else under the pointer. The second click of a double click must not hit that.

/** Lets a double click on a button or a menu's choice count once, unless the button has the attribute data-repeats. */
export function ignoreDoubleClicks() {
  let spent = false;
  /** @param {MouseEvent} event */
  function filter(event) {
    if (event.detail <= 1) {
      spent = event.target instanceof Element && event.target.closest("button:not([data-repeats]), dialog [role=option]") !== null;
    } else if (spent) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  for (const type of /** @type {const} */ (["mousedown", "click", "dblclick"])) window.addEventListener(type, filter, { capture: true });
}
