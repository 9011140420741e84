// A paper's source, references and summaries on screen, as its arrangement has them.

import { Claims } from "../claims/claims.js";
import { h, key, reveal } from "../dom.js";
import { differences, MOST_WORDS } from "../text/differences.js";
import { Arrangement, roomOf } from "./arrangement.js";
import { Card } from "./card.js";
import { SourcePane } from "./source.js";
import { Tab } from "./tabs.js";

export class Panes {
  arrangement = new Arrangement();
  /** @type {Card[]} */
  cards = [];
  /** @type {Map<Card | SourcePane, Tab>} */
  tabs = new Map();
  /** @type {any} */
  paper;
  /** @type {SourcePane} */
  source = /** @type {any} */ (null); // until the first paper
  #drawn = { source: "", arrangement: "" };
  #hit = -1;

  /**
   * @param {{picked: (card: Card) => void, rearranged: () => void, suggested: () => void}} host It hears when a
   *   summary's tab is chosen, when the person changes the arrangement, and when a card has new suggestions.
   */
  constructor(host) {
    this.host = host;
    this.tabList = h("div.tabs", { role: "tablist", ariaLabel: "Texts", ariaMultiSelectable: true });
    this.gridButton = h("button.grid", { onclick: () => this.toggleGrid(), title: "All at once" }, key("W"), "Grid");
    this.diffButton = h("button", { onclick: () => this.toggleDiff() }, key("D"), "Differences");
    this.grid = h("div.cards");
    this.claims = new Claims(this, host);
    this.switcher = h(
      "div.switcher",
      {},
      this.tabList,
      h("div.views", {}, this.gridButton, this.diffButton, this.claims.button, this.claims.nextButton),
    );
    this.element = h("div.panes");
  }

  get room() {
    return roomOf(innerWidth);
  }

  /** The summary that was opened last. */
  get current() {
    return this.cards.find((card) => card.data === this.arrangement.current);
  }

  get keys() {
    if (this.claims.isOpen) return this.claims.keys;
    return {
      ...this.claims.keys,
      "[": () => this.#step(-1),
      "]": () => this.#step(1),
      f: () => this.#enlarge(this.current),
      w: () => this.toggleGrid(),
      d: () => this.toggleDiff(),
      p: () => this.#swap(),
      o: () => this.#enterNext(),
      h: () => this.#nextHit(),
    };
  }

  /** @param {any} paper What sheets.py makes. */
  show(paper) {
    this.paper = paper;
    this.arrangement.turnTo(paper.cards, this.room);
    const source = JSON.stringify([paper.name, paper.source]);
    if (source !== this.#drawn.source) {
      this.source = new SourcePane(paper);
      this.element.replaceChildren(this.source.element, this.switcher, this.grid);
      this.grid.scrollTop = 0;
    }
    this.#drawn = { source, arrangement: "" };
    this.#hit = -1;
    const actions = {
      seek: (/** @type {Card} */ card, /** @type {number} */ index) => this.claims.light(card, index),
      enlarge: (/** @type {Card} */ card) => this.#enlarge(card),
      swap: () => this.#swap(),
    };
    this.cards = paper.cards.map((/** @type {any} */ data) => new Card(data, actions));
    this.grid.replaceChildren(...this.cards.map((card) => card.element));
    this.tabs = new Map([[this.source, new Tab({ name: "Source", text: paper.source }, () => this.open(this.source))]]);
    for (const card of this.cards) this.tabs.set(card, new Tab(card.data, () => this.#pick(card)));
    this.tabList.replaceChildren(...Array.from(this.tabs.values(), (tab) => tab.element));
    this.claims.open();
    this.arrange();
    for (const { scroller } of [this.source, ...this.cards]) {
      const hit = scroller.querySelector(".ss-hit");
      if (hit?.getBoundingClientRect().bottom > scroller.getBoundingClientRect().bottom) reveal(hit, scroller);
    }
  }

  /**
   * @param {Card | SourcePane} pane Is brought on screen.
   * @param {{scroll?: boolean}} options Without `scroll`, a card that is partly in sight stays where it is.
   */
  open(pane, { scroll = true } = {}) {
    this.arrangement.open(pane instanceof Card ? pane.data : "source", this.room);
    this.#changed();
    if (!scroll) return;
    if (pane instanceof Card) pane.element.scrollIntoView({ block: "nearest" });
    this.tabs.get(pane)?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {Element} element Is brought on screen, in whichever text holds it. */
  reveal(element) {
    const pane = [this.source, ...this.cards].find((one) => one.element.contains(element));
    if (!pane) return;
    this.open(pane);
    reveal(element, pane.scroller);
  }

  /** @param {number} index A source sentence to outline. On a phone it waits behind the summary that is being read. */
  showSentence(index) {
    if (this.room !== "phone") this.open(this.source);
    this.source.show(index);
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

  #changed() {
    if (this.arrange()) this.host.rearranged();
  }

  /** @param {Card} card */
  #pick(card) {
    this.open(card);
    if (!card.data.reference) this.host.picked(card);
  }

  /** @param {number} by */
  #step(by) {
    const summaries = this.cards.filter((card) => !card.data.reference);
    const next = this.current && summaries.at((summaries.indexOf(this.current) + by) % summaries.length);
    if (next) this.#pick(next);
  }

  /** @param {Card | undefined} card */
  #enlarge(card) {
    if (!card) return;
    this.arrangement.enlarged = !this.arrangement.enlarged;
    this.#pick(card);
  }

  #swap() {
    this.arrangement.swap();
    this.#changed();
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
    if (pane instanceof Card) this.#pick(pane);
    this.element.querySelector(".ss-hit.ss-reached")?.classList.remove("ss-reached");
    const mark = pane.view.elementAt(start);
    mark.classList.add("ss-reached");
    this.reveal(mark);
  }

  /** Draws the arrangement, and returns whether it differs from the one that was drawn. */
  arrange() {
    const { arrangement, room } = this;
    const layout = arrangement.layout(room);
    const { source, texts } = arrangement.shown(room);
    const state = JSON.stringify([room, layout, source, texts.map((text) => text.name), arrangement.view]);
    if (state === this.#drawn.arrangement) return false;
    this.#drawn.arrangement = state;

    Object.assign(this.element.dataset, { layout, room, settling: arrangement.settling });
    this.element.style.setProperty("--cards", texts.length);
    this.element.style.setProperty("--panes", texts.length + Number(source));
    this.element.style.setProperty("--tiles", arrangement.tiles(room));
    this.source.element.classList.toggle("ss-behind", !source);
    const references = this.cards.filter((card) => card.data.reference).length;
    for (const [pane, tab] of this.tabs) {
      const isCard = pane instanceof Card;
      const shown = isCard ? texts.includes(pane.data) : source;
      tab.element.ariaSelected = shown;
      // A text that cannot leave the screen needs no tab.
      const lasting = room === "wide" || layout !== "columns";
      tab.element.hidden = lasting && (!isCard || (pane.data.reference && (references < 2 || layout !== "columns")));
      if (!isCard) continue;
      pane.element.hidden = !shown;
      pane.element.style.order = texts.indexOf(pane.data);
      pane.swap.hidden =
        layout !== "columns" || pane.data !== arrangement.pair[1] || !texts.includes(arrangement.pair[0]);
    }
    this.gridButton.ariaPressed = layout === "grid";
    this.#markDifferences();
    this.claims.draw();

    // The oracle's mark is a quiet one, and is of use beside any system's.
    const marked = this.cards
      .map((card) => card.data)
      .filter((data) => {
        const current = room === "phone" && data === arrangement.current;
        return texts.includes(data) || data.reference || data.ceiling || current;
      });
    this.source.highlight(this.paper.unmarked ? [] : marked);
    return true;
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
