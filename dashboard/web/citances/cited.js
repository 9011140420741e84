// The cited paper, shaded by how often each sentence is cited, and the strip that maps the whole of it.

import { matches } from "./citance.js";
import { h, reveal } from "../dom.js";
import { TextView } from "../text/text.js";

export class CitedText {
  constructor(text, clicked) {
    this.spans = text.spans;
    this.view = new TextView(text, "source");
    this.view.sentences.forEach((sentence, index) => {
      sentence.onclick = () => getSelection().isCollapsed && clicked(index);
    });
    this.scroller = h("div.scroller", { tabIndex: 0, role: "region", ariaLabel: "The cited paper" }, this.view.element);
    this.strip = h("div.heat-strip", { ariaHidden: true });
    this.most = h("span.faint");
    const legend = h("span.legend", { title: "How many citances mean a sentence" }, h("span.faint", {}, "cited 1×"), h("i.ramp"), this.most);
    const head = h("header", {}, h("strong", {}, "The paper"), h("span.faint", {}, `${this.spans.length} sentences`), legend);
    this.element = h("section.source", {}, head, h("div.reading", {}, this.scroller, this.strip));
  }

  /** `counts` has a number for each sentence. `meant` and `words` are the chosen citance's. */
  mark(counts, meant, words) {
    const most = Math.max(2, ...counts);
    this.most.textContent = `${most}×`;
    const bands = [];
    this.view.sentences.forEach((sentence, index) => {
      const [count, chosen] = [counts[index], meant.includes(index)];
      sentence.classList.toggle("ss-meant", chosen);
      sentence.classList.toggle("ss-cited", count > 0);
      sentence.dataset.count = count;
      sentence.title = `Sentence ${index}${count ? `, cited ${count}×` : ""}`;
      if (!count && !chosen) return;
      sentence.style.setProperty("--heat", count / most);
      const place = { "--top": `${(100 * index) / counts.length}%`, "--heat": count / most, title: sentence.title };
      bands.push(h(chosen ? "div.band.meant" : "div.band", { ...place, onclick: () => this.show(index) }));
    });
    this.strip.replaceChildren(...bands);
    this.view.paint(meant.flatMap((index) => this.#matches(index, words)));
  }

  #matches(index, words) {
    const [start, end] = this.spans[index];
    const sentence = this.view.slice(start, end);
    const offset = (units) => start + Array.from(sentence.slice(0, units)).length;
    return matches(sentence, words).map(([from, to]) => ({ start: offset(from), end: offset(to), look: ["match"], title: "Also in the citance" }));
  }

  show(index) {
    this.view.element.querySelector(".ss-sought")?.classList.remove("ss-sought");
    this.view.sentences[index].classList.add("ss-sought");
    reveal(this.view.sentences[index], this.scroller);
  }
}
