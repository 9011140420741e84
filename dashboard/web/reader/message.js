// What stands in a paper's place: an empty list, a finished queue, or the feedback on a practice paper.

import { h } from "../dom.js";

/** @typedef {(change: Api.Address) => void} Go */

/** @type {(action: Api.Action, go: Go) => HTMLElement} */
export const actionView = ({ label, to }, go) =>
  typeof to === "string" ? h("a", { href: to }, label) : h("button", { onclick: () => go(to) }, label);

/** @param {Api.Message} message @param {Go} go */
export function messageView({ title, text, actions = [], feedback = [] }, go) {
  const said = (/** @type {string} */ who, /** @type {string[]} */ lines) => [
    h("dt", {}, who),
    h("dd", {}, lines.join("\n")),
  ];
  const comparisons = feedback.map(({ subject, text, own, owners, agrees }) => {
    const head = h("header", {}, h("strong", {}, subject), h("span", {}, agrees ? "✓ The same" : "✗ Different"));
    const both = h("dl", {}, said("You", own), said("The owner", owners));
    return h(
      agrees ? "section.good" : "section.error",
      { ariaLabel: subject },
      head,
      h("p", { dir: "auto" }, text),
      both,
    );
  });
  const ways = actions.map((action) => actionView(action, go));
  return [title ? h("h2", {}, title) : "", h("p", { role: "status" }, text), h("div.ways", {}, ways), ...comparisons];
}
