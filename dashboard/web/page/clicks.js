// A double click on a button counts as one click. The second would otherwise repeat the action, or land on whatever
// has taken the button's place.

/** The buttons that people press several times on purpose, such as Next or Undo. */
const REPEATS = "[data-repeats], [aria-label=Increment], [aria-label=Decrement]";

/** @param {MouseEvent} event */
function clicked(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button || button.matches(REPEATS) || event.detail < 2) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", clicked, { capture: true });
