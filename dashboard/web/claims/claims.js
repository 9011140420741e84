// Brings evidence and verdicts into the reader: the claims view, the signs on the cards, and the lit evidence.

import { h, key } from "../dom.js";
import { isDoubtful } from "../labelling/findings.js";
import { ClaimChecks } from "./claim_checks.js";
import { ClaimsView, VERDICTS } from "./claims_view.js";

const ALWAYS = "sumscope-check-each-paper";
const SETTLE_MS = 600; // somebody who is turning pages wants none of them checked

export class Claims {
  /** @type {ClaimChecks | undefined} It is missing where a blind study allows none of this. */
  checks;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {import("../reader/shell.js").Shell} shell
   * @param {import("../reader/panes.js").Panes} panes
   * @param {import("../labelling/findings.js").Findings} findings
   */
  constructor(shell, panes, findings) {
    this.shell = shell;
    this.panes = panes;
    this.findings = findings;
    this.view = new ClaimsView(this);
    const title = "Set each sentence beside its evidence, and check it";
    this.button = h("button.open-claims", { onclick: () => this.toggle(), title }, key("E"), "Check claims");
    this.nextButton = h("button", { onclick: () => this.nextDoubtful() }, key("U"), "Next doubtful");
    panes.views.append(this.button, this.nextButton);
  }

  get isOpen() {
    return Boolean(this.checks) && this.panes.arrangement.claims;
  }

  get keys() {
    const closing = this.isOpen ? { escape: () => this.toggle() } : {};
    return this.checks ? { e: () => this.toggle(), u: () => this.nextDoubtful(), ...closing } : {};
  }

  /** Whether each paper is checked as it opens. */
  get always() {
    return localStorage.getItem(ALWAYS) === "yes";
  }

  set always(on) {
    localStorage.setItem(ALWAYS, on ? "yes" : "no");
    if (on) this.check();
  }

  /** @param {boolean} turned Whether the panes show another paper, and not only more of this one. */
  show(turned) {
    const { cards, paper, arrangement } = this.panes;
    const url = this.shell.pages.url("/claims", this.shell.address);
    if (!turned && this.checks) {
      this.checks.url = url;
      if (cards.some((card) => !this.checks?.cards.includes(card))) this.checks.reload(cards);
      return;
    }
    this.checks?.stop();
    clearTimeout(this.#timer);
    /** @type {ClaimChecks | undefined} */
    const checks = paper.checkable
      ? new ClaimChecks(url, cards, () => checks === this.checks && this.shell.draw())
      : undefined;
    this.checks = checks;
    arrangement.claims &&= paper.checkable;
    this.#timer = setTimeout(async () => {
      if ((await this.#loaded()) && this.always && checks?.checker?.state === "here") this.check();
    }, SETTLE_MS);
  }

  /** Returns whether the same paper is still open once its evidence has come. */
  async #loaded() {
    const { checks } = this;
    await checks?.load();
    return checks && checks === this.checks && this.shell.root.isConnected;
  }

  /** Opening the view asks for a check, where that needs no download and sends the paper nowhere. */
  async toggle() {
    this.panes.arrangement.claims = !this.isOpen;
    if (this.isOpen) this.findings.seek(); // what was in hand is now out of sight
    this.panes.changed();
    if (this.isOpen) this.view.scroller.focus({ preventScroll: true });
    else if (this.findings.held) this.showInPaper(this.findings.held);
    else this.button.focus({ preventScroll: true });
    if ((await this.#loaded()) && this.isOpen && this.checks?.checker?.state === "here") this.check();
  }

  async nextDoubtful() {
    if (!this.checks?.checker && !(await this.#loaded())) return;
    const next = this.findings.step(isDoubtful);
    if (next && this.isOpen) this.view.goTo(next);
    else if (next) this.findings.focus(next);
    else if (!this.isOpen) this.toggle(); // it says whether nothing is doubtful, or nothing is checked yet
  }

  /** @param {import("../labelling/findings.js").Found} found */
  showInPaper(found) {
    this.findings.seek(found);
    this.findings.focus(found);
  }

  /**
   * Lights all the evidence of a sentence, and scrolls to the best.
   * @param {import("../reader/card.js").Card} card
   * @param {number} sentence
   */
  async light(card, sentence) {
    const { copied, alignment } = card.data;
    const light = (/** @type {boolean} */ opening) => {
      const evidence = card.checked?.claims.find((one) => one.index === sentence)?.evidence ?? [];
      const nearest = alignment.slice(sentence, sentence + 1).filter((index) => index !== null);
      this.panes.showEvidence(evidence.length ? evidence : nearest, opening ? card : undefined);
    };
    light(true);
    if (!card.checked && !copied?.[sentence] && (await this.#loaded())) light(false);
  }

  /** The current summary comes first, then those on screen. */
  check(download = false) {
    // Once somebody has asked for the model, their suggestions use it, until they say otherwise.
    if (this.checks?.checker?.state !== "remote" && !localStorage.getItem(ALWAYS)) localStorage.setItem(ALWAYS, "yes");
    const { panes } = this;
    this.checks?.run(
      () => [panes.current, ...panes.cards.filter((card) => !card.element.hidden), ...panes.cards],
      download,
    );
  }

  draw() {
    const { checks, isOpen } = this;
    for (const { checked, view } of this.panes.cards) {
      for (const { verdict, index } of checked?.claims.filter((one) => one.verdict && !one.copied) ?? []) {
        const { sign, name } = VERDICTS[verdict ?? ""];
        Object.assign(view?.sentences[index].dataset, { verdict, sign });
        view?.sentences[index].setAttribute("title", `${name}, says the model. Click for the evidence.`);
      }
    }
    this.view.element.hidden = !isOpen;
    this.button.hidden = !checks;
    this.nextButton.hidden = !this.panes.cards.some((card) => card.checked?.claims.some(isDoubtful));
    this.button.ariaBusy = Boolean(checks?.working);
    if (!checks || !isOpen) return;
    if (!checks.checker && !checks.problem) checks.load();
    this.view.draw(checks);
  }
}
