// Draws every text's sentences beside their evidence, under a bar that says how far the check has come.

import { glyph, h, key, reveal } from "../dom.js";

/** @import {Checked, Claim, ClaimChecks, Run} from "./claim_checks.js" */
/**
 * @typedef {object} Actions
 * @property {() => void} close
 * @property {() => void} next
 * @property {(download: boolean) => void} check
 * @property {(on: boolean) => void} keepChecking
 * @property {(card: number, claim: Claim, evidence?: number) => void} showInPaper
 */

export const VERDICTS = {
  supported: { sign: "✓", name: "Supported" },
  unsupported: { sign: "?", name: "Unsupported" },
  contradicted: { sign: "✗", name: "Contradicted" },
};
const SHOWN = { supported: 1, doubtful: 3 }; // sentences of evidence; the rest are one click away

/** @param {Claim} claim */
export const isDoubtful = (claim) => claim.verdict === "unsupported" || claim.verdict === "contradicted";

export class ClaimsView {
  /** @type {{checked: Checked | null, element: HTMLElement}[]} */
  #sections = [];
  /** @type {any} */
  #paper;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.status = h("span.claims-status", { role: "status" });
    this.button = h("button.primary");
    this.always = h("input", { type: "checkbox", onchange: () => actions.keepChecking(this.always.checked) });
    const title = "Suggestions then use the model too. This browser remembers the choice.";
    this.alwaysLabel = h("label", { title }, this.always, "Check each paper that I open");
    this.nextButton = h("button", { onclick: actions.next }, key("U"), "Next doubtful");
    const close = h("button", { onclick: actions.close }, key("E"), "Back to the paper");
    const bar = h("div.claims-bar", {}, this.button, this.status, this.alwaysLabel, this.nextButton, close);
    this.scores = h("div.claims-scores");
    this.scroller = h("div.scroller", { tabIndex: 0 });
    this.element = h("section.claims", { ariaLabel: "Claims", hidden: true }, bar, this.scores, this.scroller);
  }

  /**
   * @param {any} paper What sheets.py makes.
   * @param {ClaimChecks} checks
   * @param {boolean} always Whether each paper is checked as it opens.
   */
  draw(paper, checks, always) {
    if (paper.claims !== this.#paper?.claims) {
      this.#sections = [];
      this.scroller.replaceChildren();
    }
    this.#paper = paper;
    this.#drawBar(checks, always);
    checks.cards.forEach((checked, index) => {
      const old = this.#sections[index];
      if (old && old.checked === checked) return;
      const element = checked ? this.#section(index, checked) : h("div");
      if (old) old.element.replaceWith(element);
      else this.scroller.append(element);
      this.#sections[index] = { checked, element };
    });
    this.scores.replaceChildren(...checks.cards.flatMap((one, index) => (one ? [this.#score(index, one)] : [])));
  }

  /**
   * @param {number} card
   * @param {Claim} claim Is scrolled to, and gets the keyboard.
   */
  goTo(card, claim) {
    const row = this.#sections[card]?.element.querySelector(`[data-sentence="${claim.index}"]`);
    if (!(row instanceof HTMLElement)) return;
    this.scroller.querySelector(".ss-reached")?.classList.remove("ss-reached");
    row.classList.add("ss-reached");
    row.focus({ preventScroll: true });
    reveal(row, this.scroller, 0.15);
  }

  /**
   * @param {ClaimChecks} checks
   * @param {boolean} always
   */
  #drawBar(checks, always) {
    const { checker, working, waiting, problem } = checks;
    const absent = checker?.state === "absent";
    const models = [...new Set(checks.cards.map((card) => card?.model).filter(Boolean))].join(" and ");
    let says = models ? `Verdicts by ${models}. They can be wrong: read the evidence.` : "";
    if (!checker) says = "Finding the evidence…";
    else if (working === "model") says = `Downloading the model (${checker.size})…`;
    else if (working !== null) says = `Checking ${this.#paper.cards[working].name}, with ${waiting.length} to go…`;
    else if (waiting.length) says = checker.says || "The evidence is shown. A check adds the verdicts.";
    this.status.textContent = this.status.title = problem || says;
    this.status.classList.toggle(
      "ss-warning",
      Boolean(problem) || (checker?.state === "unusable" && waiting.length > 0),
    );
    this.status.ariaBusy = working !== null;

    const check = absent ? `Download the model (${checker.size}) and check` : "Check this paper";
    this.button.textContent = working === null ? check : "Stop";
    this.button.onclick = () => {
      if (working === null) return this.actions.check(absent);
      checks.stop();
      checks.changed();
    };
    this.button.disabled = working === "model" || checks.stopping;
    this.button.hidden = !waiting.length || checker?.state === "unusable";
    this.always.checked = always;
    this.alwaysLabel.hidden = checker?.state !== "here";
    this.nextButton.disabled = !checks.cards.some((card) => card?.sentences.some(isDoubtful));
  }

  /**
   * @param {number} index
   * @param {Checked} checked
   */
  #score(index, checked) {
    const card = this.#paper.cards[index];
    const onclick = () => reveal(this.#sections[index].element, this.scroller, 0);
    const counts = /** @type {const} */ (["contradicted", "unsupported"]).map((verdict) => {
      const count = checked.sentences.filter((claim) => claim.verdict === verdict).length;
      const title = `${VERDICTS[verdict].name}: ${count}`;
      return count > 0 && h("span.judged", { "data-verdict": verdict, title }, `${VERDICTS[verdict].sign}${count}`);
    });
    const properties = { onclick, "--colour": card.colour, "data-system": card.name, title: "Support, from 0 to 1" };
    const name = h("strong", {}, card.glyph && glyph(card), card.short ?? card.name);
    return h("button", properties, name, h("span", {}, checked.support?.toFixed(2) ?? "–"), counts);
  }

  /**
   * @param {number} index
   * @param {Checked} checked
   */
  #section(index, checked) {
    const card = this.#paper.cards[index];
    const written = checked.sentences.filter((claim) => !claim.copied);
    const copied = checked.sentences.length - written.length;
    const about = [
      checked.support !== null && `Support ${checked.support.toFixed(2)}`,
      copied > 0 && `${copied} of ${checked.sentences.length} copied from the source, and so supported`,
      card.reference && "The authors' own text shows what a true summary scores",
      ...checked.notes,
    ];
    const name = h("strong", {}, card.glyph && glyph(card), card.short ?? card.name);
    const head = h("header", {}, name, h("span.faint", {}, about.filter(Boolean).join(" · ")));
    const properties = { "--colour": card.colour, role: "group", ariaLabel: `Claims of ${card.name}` };
    return h("div.claims-of", properties, head, ...written.map((claim) => this.#row(index, claim)));
  }

  /**
   * @param {number} card
   * @param {Claim} claim
   */
  #row(card, claim) {
    const { sign, name } = claim.verdict ? VERDICTS[claim.verdict] : { sign: "·", name: "Not checked" };
    const verdict = h("span.judged", { "data-verdict": claim.verdict }, `${sign} ${name}`);
    /** @param {number} [evidence] */
    const showing = (evidence) => ({
      dir: "auto",
      title: "Show it in the paper",
      onclick: () => getSelection()?.isCollapsed && this.actions.showInPaper(card, claim, evidence),
    });
    const quotes = claim.evidence.map(({ index, runs }) =>
      h("p.evidence", showing(index), marked(runs), h("span.where", {}, this.#where(index))),
    );
    const shown = claim.verdict === "supported" ? SHOWN.supported : SHOWN.doubtful;
    const rest = quotes.slice(shown);
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter" && event.target === event.currentTarget) this.actions.showInPaper(card, claim);
    };
    return h(
      "div.claim",
      { "data-verdict": claim.verdict, "data-sentence": claim.index, tabIndex: 0, onkeydown },
      h("div", {}, verdict, h("span.faint", {}, claim.support?.toFixed(2))),
      h(
        "div",
        {},
        h("p", showing(), marked(claim.runs)),
        claim.reason && h("p.faint", {}, `The model: ${claim.reason}`),
      ),
      h(
        "div",
        {},
        quotes.slice(0, shown),
        rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), rest),
        !quotes.length && h("p.faint", {}, "No sentence of the source shares its words."),
      ),
    );
  }

  /** @param {number} index A source sentence, whose section is named if the paper has any. */
  #where(index) {
    /** @type {{title: string, depth: number, first: number}[]} */
    const sections = this.#paper.source.sections;
    return sections.findLast((one) => one.depth === 1 && one.first <= index)?.title ?? `Sentence ${index + 1}`;
  }
}

/** @param {Run[]} runs */
function marked(runs) {
  return runs.map(([text, differs]) => (differs ? h("mark.unlike", { title: "Differs" }, text) : text));
}
