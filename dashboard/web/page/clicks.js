// A double click on a button counts as one click, on every page. The second would otherwise repeat the action, land
// on whatever has taken the button's place, or interrupt the run that the first began.

import { isRunning, START_MS } from "./connection.js";

/** A button that people press several times on purpose, such as Next or Undo, carries data-repeats. */
const REPEATS = "[data-repeats], [data-testid^=stNumberInputStep]";
const STREAMLITS = "[data-testid=stButton], [data-testid=stFormSubmitButton]";

/** @type {{button: Element} | null} The Streamlit button whose run has not ended. */
let pressed = null;

/** @param {MouseEvent} event */
function clicked(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button || button.matches(REPEATS)) return;
  if (event.detail > 1 || button === pressed?.button) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (button.closest(STREAMLITS)) {
    pressed = { button };
    setTimeout(release, START_MS, pressed);
  }
}

/** @param {typeof pressed} press */
function release(press) {
  if (press !== pressed) return;
  if (isRunning()) setTimeout(release, 50, press);
  else pressed = null;
}

/**
 * A button whose dialog has taken the focus has done its work, even if other runs follow with no gap.
 * @param {FocusEvent} event
 */
function focused({ target }) {
  const dialog = target instanceof Element && target.closest("[role=dialog]");
  if (dialog && pressed && !dialog.contains(pressed.button)) pressed = null;
}

addEventListener("click", clicked, { capture: true });
addEventListener("focusin", focused, { capture: true });
