// Changes the address for a Streamlit page, where Streamlit would add entries to the history that nobody asked for.

import { identity, inTheBar, only, write } from "../address.js";

/**
 * @typedef {{to: string, replace: boolean, id: string}} Going
 * @typedef {{path: string, from: Api.Address, filled: Api.Address}} Filling
 */

let gone = "";

/** @param {{data: Going | Filling}} component */
export default function render({ data }) {
  if ("to" in data) {
    if (data.id === gone) return;
    gone = data.id;
    history[data.replace ? "replaceState" : "pushState"](null, "", data.to);
    dispatchEvent(new PopStateEvent("popstate")); // as after Back, Streamlit opens the page that the address names
  } else if (location.pathname === `/${data.path}`) {
    const now = inTheBar();
    const unchanged = (/** @type {string} */ name) => identity(only(now, [name])) === identity(only(data.from, [name]));
    write({ ...now, ...only(data.filled, Object.keys(data.filled).filter(unchanged)) }, false);
  }
}
