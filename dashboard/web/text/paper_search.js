// A whole paper, in which some sentences are marked as evidence and any words can be searched for.

import { h, reveal } from "../dom.js";
import { TextView } from "./text.js";

const MOST_HITS = 500;

/**
 * Folds case, accents and white space. One character stands for one, so that offsets hold.
 * @param {string} text
 */
const folded = (text) =>
  Array.from(text, (character) => (/\s/.test(character) ? " " : character.normalize("NFD").toLowerCase()[0])).join("");

/**
 * Returns where the words occur, as [start, end) in code points.
 * @param {string} content
 * @param {string} words
 */
export function findHits(content, words) {
  const sought = folded(words.normalize("NFC").trim().replace(/\s+/g, " "));
  const [text, hits] = [folded(content), /** @type {{start: number, end: number}[]} */ ([])];
  let start = sought ? text.indexOf(sought) : -1;
  for (; start >= 0 && hits.length < MOST_HITS; start = text.indexOf(sought, start + sought.length)) {
    hits.push({ start, end: start + sought.length });
  }
  return hits;
}

export class SearchablePaper {
  /** @type {{start: number, end: number}[]} */
  #hits = [];
  #current = 0;

  /** @param {Api.Text} source */
  constructor(source) {
    this.source = source;
    this.view = new TextView(source, "source");
    this.scroller = h("div.scroller", { tabIndex: 0, role: "region", ariaLabel: "Source" }, this.view.element);
    const properties = { type: "search", placeholder: "Search the paper ( / )", ariaLabel: "Search the paper" };
    this.field = /** @type {HTMLInputElement} */ (h("input", properties));
    this.field.oninput = () => this.#search();
    this.field.onkeydown = (event) => {
      if (event.key === "Enter") this.#step(event.shiftKey ? -1 : 1);
      if (event.key !== "Escape") return;
      event.preventDefault(); // which would empty the field
      this.field.blur();
    };
    this.count = h("span.faint", { role: "status" });
    const previous = h(
      "button",
      { onclick: () => this.#step(-1), ariaLabel: "Previous match", "data-repeats": "" },
      "↑",
    );
    const next = h("button", { onclick: () => this.#step(1), ariaLabel: "Next match", "data-repeats": "" }, "↓");
    const head = h("header", {}, this.field, this.count, previous, next);
    this.element = h("section.whole-paper", {}, head, this.scroller);
  }

  /**
   * Returns a sentence's text and the title of its section.
   * @param {number} index
   */
  sentence(index) {
    const section = this.source.sections.findLast((one) => one.first <= index);
    return { text: this.view.slice(...this.source.spans[index]), section: section?.title ?? "" };
  }

  /**
   * Marks these sentences and scrolls to the first.
   * @param {number[]} indices
   */
  markEvidence(indices) {
    this.view.sentences.forEach((sentence, index) => {
      sentence.classList.toggle("ss-is-evidence", indices.includes(index));
    });
    if (indices.length) this.show(indices[0]);
  }

  /** @param {number} index */
  show(index) {
    reveal(this.view.sentences[index], this.scroller);
  }

  #search() {
    this.#hits = findHits(this.source.content, this.field.value);
    this.#current = 0;
    this.#step(0);
  }

  /** @param {number} by */
  #step(by) {
    const count = this.#hits.length;
    this.#current = count && (this.#current + by + count) % count;
    const look = (/** @type {number} */ index) => (index === this.#current ? ["hit", "current-hit"] : ["hit"]);
    this.view.paint(this.#hits.map((hit, index) => ({ ...hit, look: look(index) })));
    const found = count ? `${this.#current + 1} of ${count}${count === MOST_HITS ? "+" : ""}` : "No match";
    this.count.textContent = this.field.value.trim() ? found : "";
    const mark = this.view.element.querySelector(".ss-current-hit");
    if (mark) reveal(mark, this.scroller);
  }
}
