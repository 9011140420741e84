// The reader in a Streamlit page. Streamlit calls the default export at first, and again when its data or theme changes.

import { FOLLOWED, identity, inTheBar, only } from "../address.js";
import { Pages } from "./pages.js";
import { Shell } from "./shell.js";

/** @type {Shell | undefined} */
let shell;
/** @type {Api.Address} Where Compare was left. */
let left = {};

/**
 * `fixed` is the part of the address that the page's own controls set, and `sent` goes with every request. A list that
 * has `followed` picks its dataset and task itself, starting from those.
 * @param {{parentElement: HTMLElement, data: {route: string} & Record<string, Api.Address>}} component
 */
export default function render({ parentElement, data: { route, fixed = {}, sent = {}, followed } }) {
  if (
    !shell ||
    !parentElement.contains(shell.root) ||
    shell.pages.route !== route ||
    identity(shell.fixed) !== identity(fixed)
  ) {
    close();
    parentElement.querySelector(".ss-reader")?.remove(); // if the server's code changed while this tab was open
    shell = new Shell(parentElement, new Pages(route, sent), fixed, followed ? resumed(followed) : inTheBar());
  } else if (identity(shell.pages.sent) !== identity(sent)) {
    shell.pages.sent = sent;
    shell.refresh();
  }
  const own = shell;
  return () => own === shell && close();
}

function close() {
  if (shell?.address.dataset && !identity(shell.fixed)) left = shell.address;
  shell?.close();
  shell = undefined;
}

/** @param {Api.Address} followed Fills an address that names no dataset, as the menu's does. */
function resumed(followed) {
  const asked = inTheBar();
  if (asked.dataset) return asked;
  const asLeft = !location.search && identity(only(left, FOLLOWED)) === identity(followed);
  return asLeft ? left : { ...followed, ...asked };
}
