// Citances, the one chosen, and the paper that they cite. Streamlit calls the default export on each change of data.

import { inTheBar, write } from "../address.js";
import { actAs, annotator, askName } from "../sync/annotator.js";
import { drawCitance } from "./citance.js";
import { CitedText } from "./cited.js";
import { Corrections } from "./corrections.js";
import { ABOVE_DIALOGS, fillWindow, h, key, keyOf } from "../dom.js";

let page; // there is one at a time, and the listeners below serve whichever it is
const places = new Map(); // the citance that was chosen last, by paper

export default function render({ parentElement, data }) {
  actAs(null);
  if (page?.key !== data.key || !parentElement.contains(page.root)) {
    const same = page?.root.isConnected && page.id === data.id; // Streamlit's controls put an older choice in the address
    page?.root.remove();
    page = new Page(data);
    parentElement.append(page.root);
    page.fit();
    page.open((!same && inTheBar().citance?.[0]) || places.get(page.id));
  }
  page.fit();
}

const onScreen = (listener) => (event) => page?.root.isConnected && listener(event);
addEventListener("keydown", onScreen((event) => page.pressed(event)), { capture: true });
addEventListener("resize", onScreen(() => page.fit()));
addEventListener("popstate", onScreen(() => location.pathname === page.path && page.retrace()));
addEventListener("focus", onScreen(() => page.corrections?.outbox.sync())); // another tab may have corrected meanwhile

class Page {
  constructor({ paper, key: digest, id }) {
    Object.assign(this, paper, { key: digest, id, path: location.pathname, pinned: null });
    this.stored = this.citances.filter((citance) => citance.stored);
    this.own = this.citances.filter((citance) => !this.#isTyped(citance));
    this.corrections = this.stored.length ? new Corrections(this.database, this.stored, () => this.#draw()) : null;
    this.paper = new CitedText(paper.text, (index) => this.#pin(index));
    this.sentences = this.paper.view.sentences.map((sentence) => sentence.textContent);
    this.list = h("div.scroller", { role: "listbox", ariaLabel: "Citances" });
    this.detail = h("div.scroller.detail", { role: "region", ariaLabel: "The chosen citance" });
    this.actions = h("footer");
    this.standing = h("nav");
    const title = h("h1.title", { dir: "auto", title: paper.title }, paper.title || "Untitled paper");
    const pane = (name, aside, ...rest) => h("section.source", {}, h("header", {}, h("strong", {}, name), aside), rest);
    this.root = h(
      "div.reader.linking",
      this.database ? ABOVE_DIALOGS : {},
      h("header.head", {}, h("div", {}, title, h("span.faint", {}, [paper.name, ...this.#againstGold()].join("  ·  "))), this.standing),
      h(
        "div.panes",
        {},
        pane("Citances", h("span.faint", {}, this.own.length), this.list),
        pane("What it means", h("span.faint.hint", {}, key("↑"), key("↓"), "another citance"), this.detail, this.actions),
        this.paper.element,
      ),
    );
  }

  #isTyped(citance) {
    return Boolean(this.database) && !citance.stored;
  }

  #againstGold() {
    const judged = this.own.filter((citance) => citance.gold.length);
    const hits = Object.keys(judged[0]?.links ?? {}).map((model) => `${model} ${judged.filter((one) => hitsGold(one, model)).length}`);
    return hits.length ? [`Of ${judged.length} citances with gold answers, linked to a gold sentence: ${hits.join(", ")}`] : [];
  }

  open(position) {
    const typed = this.citances.find((citance) => this.#isTyped(citance));
    const first = this.citances[Number(position) - 1] ?? typed ?? this.citances[0];
    if (!first) return this.#draw();
    this.#show(first);
    if (position) write({ ...inTheBar(), citance: [position] }, false);
  }

  retrace() {
    this.#show(this.citances[Number(inTheBar().citance?.[0]) - 1] ?? this.citances[0]);
  }

  #choose(citance) {
    if (!citance || citance === this.chosen) return;
    this.#show(citance);
    write({ ...inTheBar(), citance: [places.get(this.id)] }, true);
  }

  #show(citance) {
    if (!citance) return;
    places.set(this.id, String(this.citances.indexOf(citance) + 1));
    Object.assign(this, { chosen: citance, pinned: null });
    this.#draw();
    this.detail.scrollTop = 0;
    this.list.querySelector("[aria-selected=true]").scrollIntoView({ block: "nearest" });
    const [first] = this.#verdict(citance).sentences;
    if (first !== undefined) this.paper.show(first);
  }

  #step(by) {
    this.#choose(this.citances[this.citances.indexOf(this.chosen) + by]);
  }

  #seek(index, pin) {
    this.paper.show(index);
    if (pin) this.#pin(index);
  }

  /** A sentence of the paper joins the ranked ones, where it can be ticked. */
  #pin(index) {
    if (!this.chosen) return;
    this.pinned = index;
    this.#draw();
    this.detail.querySelector(".ss-pinned")?.scrollIntoView({ block: "nearest" });
  }

  /** The person's own verdict, or else the model's. */
  #verdict(citance) {
    const link = citance.links[this.model];
    return this.corrections?.mine(citance) ?? { sentences: link?.cited ?? [], facets: link?.facet ? [link.facet] : [] };
  }

  #correct(change, then = () => {}) {
    const citance = this.chosen;
    if (!citance?.stored) return;
    if (!annotator()) {
      this.#draw(); // takes the tick back, in case no name is given
      return askName(this.root, () => this.#correct(change, then));
    }
    const { sentences, facets } = { ...this.#verdict(citance), ...change };
    // A verdict stays with the link that it began from, whichever model is on screen later.
    this.corrections.set(citance, { sentences, facets, link: this.corrections.mine(citance)?.link ?? citance.links[this.model]?.id ?? null });
    then();
  }

  #accept() {
    if (this.corrections?.mine(this.chosen)) this.#step(1);
    else if (this.chosen?.links[this.model]?.cited.length) this.#correct({}, () => this.#step(1));
  }

  #undo() {
    this.#choose(this.corrections?.undo());
  }

  #draw() {
    const focused = document.activeElement?.dataset.keep;
    const citing = this.sentences.map(() => []);
    for (const citance of this.own) for (const index of this.#verdict(citance).sentences) citing[index].push(citance);
    this.list.replaceChildren(...this.citances.map((citance) => this.#item(citance)));
    const { chosen, corrections } = this;
    const verdict = chosen ? this.#verdict(chosen) : { sentences: [] };
    this.paper.mark(citing.map((some) => some.length), verdict.sentences, chosen?.links[this.model]?.words ?? []);
    if (!chosen) {
      this.list.append(h("p.remark", {}, "This paper has no citances."));
      return this.detail.replaceChildren(h("p.remark", {}, "Type a sentence that cites this paper in the box above, to see which of its sentences it means."));
    }
    const view = { ...this, verdict, citing, people: corrections?.of(chosen) ?? [] };
    const on = { correct: (change) => this.#correct(change), seek: (index, pin) => this.#seek(index, pin), choose: (one) => this.#choose(one) };
    this.detail.replaceChildren(...drawCitance(view, on));
    this.#drawControls();
    if (focused) this.root.querySelector(`[data-keep="${focused}"]`)?.focus({ preventScroll: true });
  }

  #item(citance) {
    const { sentences, facets } = this.#verdict(citance);
    const mine = this.corrections?.mine(citance);
    const { accepted, model } = mine ? standing(mine, citance) : {};
    const head = h(
      "div.item-head",
      {},
      h("strong", {}, this.#isTyped(citance) ? "Typed" : citance.name),
      h("span.faint.from", {}, citance.from),
      hitsGold(citance, this.model) && h("span.gold", { title: `${this.model} links it to a gold sentence` }, "★"),
      !mine && citance.doubt && h("span.doubt", { title: `It may not be about this paper: ${citance.doubt}` }, "⚠"),
      mine && h("span.done", { title: model && `The link was ${model}'s` }, accepted ? "✓ accepted" : "✎ corrected"),
      h("span.faint", {}, sentences.length ? facets.join(", ") : "not linked"),
    );
    const properties = { role: "option", ariaSelected: citance === this.chosen, onclick: () => this.#choose(citance) };
    return h("div.item", properties, head, h("p", { dir: "auto" }, citance.text));
  }

  #drawControls() {
    const { chosen, corrections } = this;
    const button = (selector, name, onclick, disabled, ...keys) => h(selector, { onclick, disabled, "data-keep": name, "data-repeats": name === "Undo" ? "" : null }, keys, name);
    const mine = corrections?.mine(chosen);
    const why = this.database ? "A typed sentence is not stored, so it cannot be corrected." : "Keep the paper to accept or correct its links.";
    this.actions.replaceChildren(
      ...(chosen.stored
        ? [
            button("button.primary", mine ? "Next" : "Accept", () => this.#accept(), !mine && !chosen.links[this.model]?.cited.length, key("A")),
            button("button", "No sentence fits", () => this.#correct({ sentences: [], facets: [] })),
            button("button", "Withdraw", () => this.#correct({ sentences: null, facets: [] }), !mine),
            button("button", "Undo", () => this.#undo(), !corrections.undoable, key("Z")),
          ]
        : [h("span.faint", {}, why)]),
    );
    if (!corrections) return;
    const done = this.stored.filter((citance) => corrections.mine(citance)).length;
    const { state, says } = corrections.status;
    this.standing.replaceChildren(
      h("span.saved", { "data-state": state, role: "status" }, says),
      h("span.progress", {}, h("span.faint", {}, `${done} of ${this.stored.length} reviewed`), h("progress", { value: done, max: this.stored.length, ariaLabel: "Citances reviewed" })),
      annotator() && h("button", { title: "Change your name", onclick: () => askName(this.root, () => this.#draw()) }, annotator()),
    );
  }

  pressed(event) {
    const name = keyOf(event);
    const action = {
      arrowdown: () => this.#step(1),
      arrowup: () => this.#step(-1),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      a: () => this.#accept(),
      z: () => this.#undo(),
    }[name];
    if (!action || !this.chosen) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!(event.repeat && name === "a")) action(); // a held key would accept links unseen
  }

  /** Fills the window below Streamlit's own controls. */
  fit() {
    fillWindow(this.root);
  }
}

/** {accepted, model}: the server says so of a stored verdict, and one on its way is compared with its own link. */
function standing(verdict, { links }) {
  if ("accepted" in verdict) return verdict;
  const [model, link] = Object.entries(links).find(([, one]) => one.id === verdict.link) ?? [];
  return { model, accepted: link && `${link.cited.toSorted()}${link.facet}` === `${verdict.sentences.toSorted()}${verdict.facets}` };
}

function hitsGold({ gold, links }, model) {
  return gold.some((answer) => answer.sentences.some((index) => links[model]?.cited.includes(index)));
}
