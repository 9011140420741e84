// A summary or a reference, with its scores.

import { glyph, h } from "../dom.js";
import { Stepping } from "../text/stepping.js";
import { TextView } from "../text/text.js";

const SHARES = ["Overlap", "Repeat"];

export class Card {
  /** `seek` shows a sentence's evidence, `enlarge` gives this card the room of the others, and `swap` exchanges the columns. */
  constructor(data, { seek, enlarge, swap }) {
    this.data = data;
    this.view = data.text && new TextView(data.text, data.reference ? "reference" : "summary", !data.reference);
    this.footer = h("footer");
    this.caption = h("p.card-caption");
    const remark = data.text?.spans.length === 0 ? "The summary is empty." : data.remark;
    this.scroller = h("div.scroller", {}, this.caption, this.view?.element, remark && h("p.remark", {}, remark));
    this.swap = h("button.icon", { onclick: swap, title: "Keep this one on the left (P)", ariaLabel: `Keep ${data.name} on the left` }, "⇄");
    const toggle = !data.reference && h("button.icon.enlarge", { onclick: () => enlarge(this), title: "Enlarge, or go back (F)", ariaLabel: `Enlarge ${data.name}` }, "⤢");
    const head = h("header", {}, data.glyph && glyph(data), h("strong", { title: data.name }, data.short ?? data.name), scores(data), this.swap, toggle);
    const properties = { "--colour": data.colour, "data-system": data.name, ariaLabel: data.name };
    this.element = h(data.reference ? "article.card.reference" : "article.card", properties, head, this.scroller, this.footer);
    this.view?.layer("novel", (data.novel ?? []).map(([start, end]) => ({ start, end, look: ["novel"], title: "Not in the source" })));
    const chosen = (index) => seek(this, index);
    this.stepping = this.view && new Stepping(this.view.sentences, this.scroller, { everyStop: true, chosen });
  }
}

function scores({ scores = {} }) {
  const shown = (name) =>
    name === "Tokens" ? scores[name] : SHARES.includes(name) ? `${Math.round(scores[name] * 100)}%` : scores[name].toFixed(3);
  const title = Object.keys(scores).map((name) => `${name} ${shown(name)}`).join("\n");
  const brief = ["ROUGE-1", "ROUGE-2"].filter((name) => name in scores).map((name) => `R${name.at(-1)} ${shown(name).replace(/^0/, "")}`);
  return h("span.scores", { title }, brief.join("  ") || ("Tokens" in scores && `${scores.Tokens} tokens`));
}
