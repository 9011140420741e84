// Draws every text's sentences beside their evidence, under a bar that says how far the check has come.

import { glyph, h, key, reveal } from "../dom.js";
import { isOwn } from "../labelling/findings.js";

/** @import {Card} from "../reader/card.js" */
/** @import {ClaimChecks} from "./claim_checks.js" */

/** @type {Record<string, {sign: string, name: string}>} */
export const VERDICTS = {
  supported: { sign: "✓", name: "Supported" },
  unsupported: { sign: "?", name: "Unsupported" },
  contradicted: { sign: "✗", name: "Contradicted" },
  "": { sign: "·", name: "Not checked" },
};
const SHOWN = { supported: 1, doubtful: 3 }; // sentences of evidence; the rest are one click away

/** @param {Api.Card} data */
const nameOf = (data) => h("strong", {}, data.glyph && glyph(data), data.short ?? data.name);

export class ClaimsView {
  /** @type {Map<Card, {checked: Api.Checked, element: HTMLElement, score: HTMLElement}>} */
  #sections = new Map();

  /** @param {import("./claims.js").Claims} claims */
  constructor(claims) {
    this.claims = claims;
    this.status = h("span.claims-status", { role: "status" });
    this.button = h("button.primary");
    const onchange = () => {
      claims.always = this.always.checked;
    };
    this.always = h("input", { type: "checkbox", onchange });
    const title = "Suggestions then use the model too. This browser remembers the choice.";
    this.alwaysLabel = h("label", { title }, this.always, "Check each paper that I open");
    this.nextButton = h("button", { onclick: () => claims.nextDoubtful() }, key("U"), "Next doubtful");
    const close = h("button", { onclick: () => claims.toggle() }, key("E"), "Back to the paper");
    const bar = h("div.claims-bar", {}, this.button, this.status, this.alwaysLabel, this.nextButton, close);
    this.scores = h("div.claims-scores");
    this.scroller = h("div.scroller", { tabIndex: 0 });
    this.element = h("section.claims", { ariaLabel: "Claims", hidden: true }, bar, this.scores, this.scroller);
  }

  /** @param {ClaimChecks} checks */
  draw(checks) {
    this.#drawBar(checks);
    for (const [card, { element, score }] of this.#sections) {
      if (checks.cards.includes(card)) continue;
      for (const old of [element, score]) old.remove();
      this.#sections.delete(card);
    }
    for (const card of checks.cards) {
      const { checked } = card;
      const old = this.#sections.get(card);
      if (!checked || old?.checked === checked) continue;
      const made = { checked, element: this.#section(card, checked), score: this.#score(card, checked) };
      this.#sections.set(card, made);
      old ? old.element.replaceWith(made.element) : this.scroller.append(made.element);
      old ? old.score.replaceWith(made.score) : this.scores.append(made.score);
    }
    const { all, held } = this.claims.findings;
    for (const claim of all.filter((one) => one.verdict !== undefined)) {
      const within = (/** @type {typeof claim} */ one) =>
        one.card === claim.card && one.target === claim.target && one.start < claim.end && claim.start < one.end;
      const row = this.#rowOf(claim);
      row?.classList.toggle("ss-reached", Boolean(held && within(held)));
      const labels = all.filter((one) => isOwn(one) && within(one)).map((one) => h("span.chip.error", {}, one.type));
      row?.querySelector(".ss-chips")?.replaceChildren(...labels);
    }
  }

  /** @param {import("../labelling/findings.js").Found} claim Is scrolled to, and gets the keyboard. */
  goTo(claim) {
    this.#rowOf(claim)?.focus({ preventScroll: true });
    reveal(this.#rowOf(claim), this.scroller, 0.15);
  }

  /** @type {(claim: {card: Card, start: number}) => HTMLElement | null | undefined} */
  #rowOf = ({ card, start }) => this.#sections.get(card)?.element.querySelector(`[data-start="${start}"]`);

  /** @param {ClaimChecks} checks */
  #drawBar(checks) {
    const { checker, working, waiting, problem } = checks;
    const absent = checker?.state === "absent";
    const models = [...new Set(checks.cards.map((card) => card.checked?.model).filter(Boolean))].join(" and ");
    let says = models ? `Verdicts by ${models}. They can be wrong: read the evidence.` : "";
    if (!checker) says = "Finding the evidence…";
    else if (working === "model") says = `Downloading the model (${checker.size})…`;
    else if (working) says = `Checking ${working.data.name}, with ${waiting.length} to go…`;
    else if (waiting.length) says = checker.says || "The evidence is shown. A check adds the verdicts.";
    Object.assign(this.status, { textContent: problem || says, title: problem || says, ariaBusy: Boolean(working) });
    this.status.classList.toggle("ss-warning", Boolean(problem || (checker?.state === "unusable" && waiting.length)));

    const check = absent ? `Download the model (${checker.size}) and check` : "Check this paper";
    this.button.textContent = working ? "Stop" : check;
    this.button.onclick = () => {
      if (!working) return this.claims.check(absent);
      checks.stop();
      checks.changed();
    };
    this.button.disabled = working === "model" || checks.stopping;
    this.button.hidden = !waiting.length || checker?.state === "unusable";
    this.always.checked = this.claims.always;
    this.alwaysLabel.hidden = checker?.state !== "here";
    this.nextButton.disabled = this.claims.nextButton.hidden;
  }

  /** @param {Card} card @param {Api.Checked} checked */
  #score(card, { claims, support }) {
    const onclick = () => reveal(this.#sections.get(card)?.element, this.scroller, 0);
    const counts = ["contradicted", "unsupported"].map((verdict) => {
      const count = claims.filter((claim) => claim.verdict === verdict).length;
      const title = `${VERDICTS[verdict].name}: ${count}`;
      return count > 0 && h("span.judged", { "data-verdict": verdict, title }, `${VERDICTS[verdict].sign}${count}`);
    });
    const properties = { onclick, "--colour": card.data.colour, title: "Support, from 0 to 1" };
    return h("button", properties, nameOf(card.data), h("span", {}, support?.toFixed(2) ?? "–"), counts);
  }

  /** @param {Card} card @param {Api.Checked} checked */
  #section(card, { claims, support, notes }) {
    const written = claims.filter((claim) => !claim.copied);
    const copied = claims.length - written.length;
    const about = [
      support !== null && `Support ${support.toFixed(2)}`,
      copied > 0 && `${copied} of ${claims.length} copied from the source, and so supported`,
      card.data.reference && "The authors' own text shows what a true summary scores",
      ...notes,
    ];
    const head = h("header", {}, nameOf(card.data), h("span.faint", {}, about.filter(Boolean).join(" · ")));
    const properties = { "--colour": card.data.colour, role: "group", ariaLabel: `Claims of ${card.data.name}` };
    return h("div.claims-of", properties, head, ...written.map((claim) => this.#row(card, claim)));
  }

  /** A row that gets the keyboard is in hand, to be labelled. @param {Card} card @param {Api.Claim} claim */
  #row(card, claim) {
    const { findings, panes } = this.claims;
    const { verdict, start, evidence, reason } = claim;
    const take = () => findings.take({ id: `${card.data.key}-${claim.index}`, card });
    /** @param {number} [sentence] Of the source, if it is not the best evidence that is wanted. */
    const show = (sentence) => {
      take();
      this.claims.toggle();
      if (sentence !== undefined) panes.showEvidence(evidence, card, sentence);
    };
    const quotes = claim.quotes.map((runs, rank) => {
      const onclick = () => getSelection()?.isCollapsed && show(evidence[rank]);
      const section = panes.paper.source.sections.findLast((one) => one.depth === 1 && one.first <= evidence[rank]);
      const where = h("span.where", {}, section?.title ?? `Sentence ${evidence[rank] + 1}`);
      return h("p.evidence", { dir: "auto", title: "Show it in the paper", onclick }, marked(runs), where);
    });
    const rest = quotes.splice(verdict === "supported" ? SHOWN.supported : SHOWN.doubtful);
    const more = rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), rest);
    const none = !quotes.length && h("p.faint", {}, "No sentence of the source shares its words.");
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      event.key === "Enter" && event.target === event.currentTarget && show();
    const { sign, name } = VERDICTS[verdict ?? ""];
    const judged = h("span.judged", { "data-verdict": verdict }, `${sign} ${name}`);
    return h(
      "div.claim",
      { "data-verdict": verdict, "data-start": start, tabIndex: 0, onkeydown, onfocus: take, onpointerdown: take },
      h("div", {}, judged, h("span.faint", {}, claim.support?.toFixed(2)), h("span.chips")),
      h("div", {}, h("p", { dir: "auto" }, marked(claim.runs)), reason && h("p.faint", {}, `The model: ${reason}`)),
      h("div", {}, quotes, more, none),
    );
  }
}

/** @param {Api.Run[]} runs */
const marked = (runs) => runs.map(([text, differs]) => (differs ? h("mark.unlike", { title: "Differs" }, text) : text));
