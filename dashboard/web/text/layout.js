// How a summary is set: its headings, lists and emphasis. Markdown's marks stay in the page, hidden, so offsets hold.

import { h } from "../dom.js";

export class Layout {
  /** @param {Api.Text} text */
  constructor({ layout }) {
    this.blocks = layout?.blocks ?? [];
    this.hidden = layout?.hidden ?? [];
    this.styles = [...this.hidden.map(([start, end]) => ({ start, end, tag: "" })), ...(layout?.emphasis ?? [])];
  }

  /** @param {number} offset */
  hides(offset) {
    return this.hidden.some(([start, end]) => start <= offset && offset < end);
  }

  /** Whether a sentence needs a paragraph of its own. @param {number} index */
  breaksAt(index) {
    const [before, own] = [this.blocks[index - 1], this.blocks[index]];
    return Boolean(before && (own.heading || own.bullet || before.heading || before.depth !== own.depth));
  }

  /** Returns the paragraph that a sentence opens. @param {number} index @param {boolean} runsOn */
  paragraph(index, runsOn) {
    const { heading, depth, bullet } = this.blocks[index] ?? {};
    const kinds = { "runs-on": runsOn && !this.breaksAt(index), "own-heading": heading, item: depth };
    const classes = Object.entries(kinds).flatMap(([name, holds]) => (holds ? [name] : []));
    const role = heading ? { role: "heading", ariaLevel: 4 } : { role: bullet ? "listitem" : null };
    const properties = { dir: "auto", "--depth": depth || null, "data-bullet": bullet || null, ...role };
    return h(["p", ...classes].join("."), properties);
  }

  /** @param {number} index @param {HTMLElement} words */
  sentence(index, words) {
    const { chatter, heading } = this.blocks[index] ?? {};
    const title = chatter && !heading ? "It says nothing about the paper, so it is not checked" : null;
    return h(title ? "span.sentence.chatter" : "span.sentence", { title }, words);
  }

  /** The offsets within a span at which its style changes. @param {number} start @param {number} end */
  cuts(start, end) {
    return this.styles.flatMap((one) => [one.start, one.end]).filter((cut) => cut > start && cut < end);
  }

  /** Wraps a run that has one style throughout. @param {number} start @param {Node | string} run */
  styled(start, run) {
    if (this.hides(start)) return h("span", { hidden: true }, run);
    const over = this.styles.filter((one) => one.start <= start && start < one.end);
    return over.reduce((inner, { tag }) => h(tag === "strong" ? "strong" : "em", {}, inner), run);
  }
}
