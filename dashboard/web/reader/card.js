// A summary or a reference, and its tab. The tab has its score and verdict, so both are in sight while it is not.

import { glyph, h } from "../dom.js";
import { Stepping } from "../text/stepping.js";
import { TextView } from "../text/text.js";

const SHARES = ["Overlap", "Repeat"];

/**
 * @param {string} name
 * @param {() => void} open
 */
export function tabOf(name, open) {
  // A press would otherwise end a selection in the source that is meant for this summary.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  return h("button.tab", { role: "tab", title: name, "data-system": name, onclick: open, onmousedown });
}

/** @type {(text?: Api.Text) => HTMLElement | undefined} */
export const hitsIn = (text) =>
  text?.hits.length && h("mark.hit", { title: "Matches of the marked words" }, text.hits.length);

export class Card {
  /** @type {Api.Checked | undefined} */
  checked;

  /**
   * @param {Api.Card} data
   * @param {import("./panes.js").Panes} panes
   */
  constructor(data, panes) {
    this.data = data;
    const { name, text, reference, colour } = data;
    this.scroller = panes.scroller;
    this.view = text && new TextView(text, reference ? "reference" : "summary", !reference);
    this.view?.layer(
      "novel",
      data.novel?.map(([start, end]) => ({ start, end, look: ["novel"], title: "Not in the source" })) ?? [],
    );
    this.caption = h("p.card-caption");
    this.questions = h("div.questions");
    this.body = h(
      "div.card-body",
      {},
      this.caption,
      this.view?.element,
      data.remark && h("p.remark", {}, data.remark),
      this.questions,
    );
    this.footer = h("footer");
    this.more = h("div.more", { hidden: true }, h("span", { onclick: () => panes.scrollOn() }, "More below ↓"));
    this.foot = h("div.foot", {}, this.more, this.footer);
    this.heading = h("strong", { title: name });
    this.scores = h("span.scores");
    const keeping = {
      onclick: () => panes.swap(),
      title: "Keep this one on the left (P)",
      ariaLabel: `Keep ${name} on the left`,
    };
    this.swap = h("button.icon", keeping, "⇄");
    const enlarging = {
      onclick: () => panes.enlarge(this),
      title: "Enlarge, or go back (F)",
      ariaLabel: `Enlarge ${name}`,
    };
    const head = h(
      "header",
      {},
      data.glyph && glyph(data),
      this.heading,
      this.scores,
      this.swap,
      !reference && h("button.icon.enlarge", enlarging, "⤢"),
    );
    const properties = { "--colour": colour, "data-system": name, ariaLabel: name, tabIndex: -1 };
    this.element = h(reference ? "article.card.reference" : "article.card", properties, head, this.body, this.foot);
    const chosen = (/** @type {number} */ index) => panes.host.sought(this, index);
    this.stepping = this.view && new Stepping(this.view.sentences, this.element, { scroller: this.scroller, chosen });
    this.state = h("span.state");
    this.tab = tabOf(name, () => panes.open(this));
    this.tab.style.setProperty("--colour", colour);
    this.update(data);
  }

  /** @param {Api.Card} data Its text is the same; its scores and its short name may not be. */
  update(data) {
    this.data = data;
    const { scores = {}, short = data.name } = data;
    /** @param {string} name */
    const shown = (name) => {
      if (SHARES.includes(name)) return `${Math.round(scores[name] * 100)}%`;
      return name === "Tokens" ? String(scores[name]) : scores[name].toFixed(3);
    };
    const brief = (/** @type {string} */ name) => shown(name).replace(/^0/, "");
    const rouge = ["ROUGE-1", "ROUGE-2"]
      .filter((name) => name in scores)
      .map((name) => `R${name.at(-1)} ${brief(name)}`);
    this.heading.textContent = short;
    this.scores.textContent = rouge.join("  ") || ("Tokens" in scores ? `${scores.Tokens} tokens` : "");
    this.scores.title = Object.keys(scores)
      .map((name) => `${name} ${shown(name)}`)
      .join("\n");
    const score = "ROUGE-1" in scores && h("span", { title: "ROUGE-1 on this paper" }, brief("ROUGE-1"));
    const figures = [
      score,
      !data.text && h("span", { title: data.remark }, "none"),
      hitsIn(data.text) || "",
      this.state,
    ];
    this.tab.replaceChildren(
      h("span.tab-name", {}, data.glyph && glyph(data), short),
      h("span.tab-figures", {}, figures),
    );
  }

  /** @param {{verdict: string | null, skip?: boolean}} review @param {number} errors */
  drawStanding({ verdict, skip }, errors) {
    const open = skip ? ["–", "Skipped"] : ["", "Not reviewed"];
    const [sign, says] =
      verdict === "errors" ? [`✗ ${errors}`, `Errors marked: ${errors}`] : verdict ? ["✓", "No errors"] : open;
    Object.assign(this.state, { textContent: sign, title: says, ariaLabel: says, role: "img" });
    this.state.dataset.verdict = verdict ?? "";
  }

  /** Says so if the text goes on under the card's foot, since a cut text can end on a full stop and look whole. */
  markMore() {
    this.more.hidden = this.body.getBoundingClientRect().bottom <= this.foot.getBoundingClientRect().top + 6;
  }
}
