// A paper's source, references and summaries on screen, as its arrangement has them.

import { h, key, reveal } from "../dom.js";
import { differences, MOST_WORDS } from "../text/differences.js";
import { Arrangement, roomOf } from "./arrangement.js";
import { Card, hitsIn, tabOf } from "./card.js";
import { SourcePane } from "./source.js";

const ENLARGED_SIZES = [16, 15, 14, 13]; // pixels: the largest at which the summary fits whole

export class Panes {
  arrangement = new Arrangement();
  /** @type {Card[]} */
  cards = [];
  /** @type {Api.Paper} */
  paper = /** @type {any} */ (null); // until the first is shown
  /** @type {SourcePane} */
  source = /** @type {any} */ (null);
  #drawn = { arrangement: "", texts: "" };
  /** @type {Map<string, number>} How far each set of open texts was scrolled. */
  #scrolled = new Map();
  #hit = -1;

  /**
   * @param {{sought: (card: Card, sentence: number) => void, changed: () => void}} host It hears when a sentence is
   *   chosen, and when the person changes the arrangement or the current summary.
   */
  constructor(host) {
    this.host = host;
    this.sourceTab = tabOf("Source", () => this.open(this.source));
    this.tabs = h("div.tabs", { role: "tablist", ariaLabel: "Texts", ariaMultiSelectable: true }, this.sourceTab);
    this.gridButton = h("button.grid", { onclick: () => this.toggleGrid(), title: "All at once" }, key("W"), "Grid");
    this.diffButton = h("button", { onclick: () => this.toggleDiff() }, key("D"), "Differences");
    this.views = h("div.views", {}, this.gridButton, this.diffButton);
    this.scroller = h("div.cards.scroller", { onscroll: () => this.#markMore() });
    this.sizes = new ResizeObserver(() => this.#markMore());
    this.element = h("div.panes", {}, h("div.switcher", {}, this.tabs, this.views), this.scroller);
  }

  get room() {
    return roomOf(innerWidth);
  }

  /** The summary that was opened last. */
  get current() {
    return this.cards.find((card) => card.data === this.arrangement.current);
  }

  get keys() {
    // In a text, ↑ and ↓ step or scroll by themselves.
    const entering = document.activeElement?.closest(".ss-sentence, .ss-source") ? undefined : () => this.#enter();
    return {
      "[": () => this.#step(-1),
      "]": () => this.#step(1),
      f: () => this.enlarge(this.current),
      w: () => this.toggleGrid(),
      d: () => this.toggleDiff(),
      p: () => this.swap(),
      o: () => this.#enterNext(),
      h: () => this.#nextHit(),
      arrowdown: entering,
      arrowup: entering,
    };
  }

  /**
   * A text that is on screen already keeps its elements, and so its selection, its focus and its scroll position.
   * @param {Api.Paper} paper
   * @param {boolean} turned Whether it is another paper.
   */
  show(paper, turned) {
    const fresh = turned || String(paper.source.hits) !== String(this.paper.source.hits);
    const before = this.cards;
    if (turned) this.scroller.scrollTop = 0; // now, since it would have the new paper laid out before it is whole
    this.paper = paper;
    this.cards = paper.cards.map((data) => {
      const kept = !turned && before.find((card) => card.data.key === data.key);
      if (kept && kept.data !== data) kept.update(data);
      return kept || new Card(data, this);
    });
    for (const { element, tab } of before.filter((card) => !this.cards.includes(card))) {
      element.remove();
      tab.remove();
    }
    this.sizes.disconnect();
    this.sizes.observe(this.scroller);
    this.cards.forEach(({ element, tab, body }, place) => {
      this.sizes.observe(body);
      tab.style.order = place;
      if (element.isConnected) return;
      this.scroller.insertBefore(element, this.scroller.children[place] ?? null);
      this.tabs.append(tab);
    });
    if (fresh) {
      this.source?.element.remove();
      this.source = new SourcePane(paper);
      this.element.prepend(this.source.element);
      this.sourceTab.replaceChildren(h("span.tab-name", {}, "Source"), hitsIn(paper.source) || "");
      this.#hit = -1;
      this.#scrolled.clear();
      this.#drawn = { arrangement: "", texts: "" };
    }
    if (turned) this.arrangement.turnTo(paper.cards, this.room);
    else this.arrangement.texts = paper.cards;
    this.arrange();
    for (const scroller of fresh ? [this.source.scroller, this.scroller] : []) {
      const hit = scroller.querySelector(":is(.ss-text, .ss-card:not([hidden])) > * .ss-hit");
      if (hit && hit.getBoundingClientRect().bottom > scroller.getBoundingClientRect().bottom) reveal(hit, scroller);
    }
  }

  /**
   * @param {Card | SourcePane} pane Is brought on screen.
   * @param {{scroll?: boolean}} options Without `scroll`, a card that is partly in sight stays where it is.
   */
  open(pane, { scroll = true } = {}) {
    this.arrangement.open(pane instanceof Card ? pane.data : "source", this.room);
    this.changed();
    if (!scroll || !(pane instanceof Card)) return;
    if (this.element.dataset.layout !== "columns") pane.element.scrollIntoView({ block: "nearest" });
    pane.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {Element} element Is brought on screen, in whichever text holds it. */
  reveal(element) {
    const pane = [this.source, ...this.cards].find((one) => one.element.contains(element));
    if (!pane) return;
    this.source.layOut();
    this.open(pane, { scroll: false });
    reveal(element, pane.scroller);
  }

  /**
   * Lights sentences of the source, and scrolls to one.
   * @param {number[]} evidence
   * @param {Card} [of] The text that it bears on. The source comes forward unless it would take that one's place.
   */
  showEvidence(evidence, of, sought = evidence.at(0)) {
    if (sought === undefined) return;
    if (of && !of.data.reference && this.room !== "phone") this.open(this.source);
    this.source.show(sought);
    this.source.light(evidence);
  }

  scrollOn() {
    this.scroller.scrollBy({ top: this.scroller.clientHeight * 0.75, behavior: "smooth" });
  }

  toggleGrid() {
    const grid = this.arrangement.layout(this.room) === "grid";
    Object.assign(this.arrangement, { chosenLayout: grid ? "columns" : "grid", enlarged: false });
    this.#keepCurrent();
  }

  toggleDiff() {
    this.arrangement.diff = !this.arrangement.diff;
    this.#keepCurrent();
  }

  #keepCurrent() {
    if (this.current) this.open(this.current);
  }

  changed() {
    this.arrange();
    this.host.changed();
  }

  /** @param {number} by The keyboard comes along, so that ↓ goes on in the new summary. */
  #step(by) {
    const summaries = this.cards.filter((card) => !card.data.reference);
    const next = this.current && summaries.at((summaries.indexOf(this.current) + by) % summaries.length);
    if (next) this.open(next);
    next?.element.focus({ preventScroll: true });
  }

  #enter() {
    this.#keepCurrent();
    this.current?.stepping?.enter();
  }

  /** @param {Card | undefined} card */
  enlarge(card) {
    this.arrangement.enlarged = !this.arrangement.enlarged;
    if (card) this.open(card);
  }

  swap() {
    this.arrangement.swap();
    this.changed();
  }

  /** Takes the keyboard round the source, the references and the current summary, without changing which that is. */
  #enterNext() {
    const round = [
      this.source,
      ...this.cards.filter((card) => card.view && (card.data.reference || card === this.current)),
    ];
    const next = round[(round.findIndex((pane) => pane.element.contains(document.activeElement)) + 1) % round.length];
    this.open(next);
    next.stepping?.enter();
  }

  #nextHit() {
    const hits = [this.source, ...this.cards].flatMap((pane) =>
      (pane.view?.hits ?? []).map((/** @type {{start: number}} */ { start }) => ({ pane, start })),
    );
    if (!hits.length) return;
    this.#hit = (this.#hit + 1) % hits.length;
    const { pane, start } = hits[this.#hit];
    this.element.querySelector(".ss-hit.ss-reached")?.classList.remove("ss-reached");
    this.open(pane);
    const mark = pane.view?.elementAt(start);
    mark?.classList.add("ss-reached");
    if (mark) this.reveal(mark);
  }

  arrange() {
    const { arrangement, room, scroller } = this;
    const layout = arrangement.layout(room);
    const { source, texts } = arrangement.shown(room);
    const keys = [texts, arrangement.texts].map((some) => some.map((text) => text.key));
    const state = JSON.stringify([innerWidth, innerHeight, layout, source, keys, arrangement.view]);
    if (state === this.#drawn.arrangement) return;
    // Newly opened summaries are read from their start, and those that come back are as they were left.
    const open = layout === "columns" ? texts.filter((text) => !text.reference || texts.length === 1) : [];
    const reading = layout + open.map((text) => text.key).sort();
    const same = [reading, ""].includes(this.#drawn.texts);
    if (this.#drawn.texts) this.#scrolled.set(this.#drawn.texts, scroller.scrollTop);
    this.#drawn = { arrangement: state, texts: reading };

    const enlarged = arrangement.enlarged && layout === "columns" && room !== "phone";
    Object.assign(this.element.dataset, {
      layout,
      room,
      enlarged,
      settling: arrangement.settling,
      beside: source && texts.length > 0,
    });
    this.element.style.setProperty("--cards", texts.length);
    this.element.style.setProperty("--tiles", arrangement.tiles(room));
    this.source.element.classList.toggle("ss-behind", !source);
    // A text that cannot leave the screen needs no tab.
    const lasting = room === "wide" || layout !== "columns";
    const references = this.cards.filter((card) => card.data.reference).length;
    Object.assign(this.sourceTab, { ariaSelected: source, hidden: lasting });
    for (const { data, tab, element, swap } of this.cards) {
      tab.ariaSelected = texts.includes(data);
      tab.hidden = lasting && data.reference && (references < 2 || layout !== "columns");
      element.hidden = !texts.includes(data);
      element.style.order = texts.indexOf(data);
      swap.hidden = layout !== "columns" || data !== arrangement.pair[1] || !texts.includes(arrangement.pair[0]);
    }
    this.gridButton.ariaPressed = layout === "grid";
    this.#markDifferences();
    if (enlarged) requestAnimationFrame(() => this.#fitWhole()); // by then the bars around the panes are drawn

    // The oracle's mark is a quiet one, and is of use beside any system's.
    const marked = this.cards
      .map((card) => card.data)
      .filter((data) => {
        const current = room === "phone" && data === arrangement.current;
        return texts.includes(data) || data.reference || data.ceiling || current;
      });
    this.source.highlight(this.paper.unmarked ? [] : marked);
    if (!same) scroller.scrollTop = this.#scrolled.get(reading) ?? 0;
  }

  #fitWhole() {
    const { body, element, foot } = this.current ?? {};
    const fits = ENLARGED_SIZES.some((size) => {
      element?.style.setProperty("--enlarged", `${size}px`);
      return body && body.offsetTop + body.offsetHeight + foot.offsetHeight <= this.scroller.clientHeight;
    });
    if (!fits) element?.style.removeProperty("--enlarged");
  }

  #markMore() {
    for (const card of this.cards) if (!card.element.hidden) card.markMore();
  }

  #markDifferences() {
    const { diff, pair } = this.arrangement;
    const [one, other] = pair.map((data) => data.text?.content);
    const comparable = one !== undefined && other !== undefined;
    const spans = diff && comparable ? differences(one, other) : null;
    const between = pair.map((data) => data.name).join(" and ");
    this.diffButton.disabled = !comparable && !diff;
    this.diffButton.ariaPressed = diff;
    this.diffButton.title = `Mark the words that differ between ${between}`;
    for (const card of this.cards) {
      const side = diff && comparable ? pair.indexOf(card.data) : -1;
      const against = pair[1 - side]?.name;
      const title = `Differs from ${against}`;
      card.view?.layer(
        "differences",
        (spans?.[side] ?? []).map((span) => ({ ...span, look: ["differs"], title })),
      );
      if (side < 0) card.caption.textContent = "";
      else if (!spans)
        card.caption.textContent = `Texts of over ${MOST_WORDS.toLocaleString()} words are not compared.`;
      else if (spans[side].length) card.caption.textContent = `Marked: what differs from ${against}`;
      else card.caption.textContent = `All of this is in ${against} too`;
    }
  }
}
