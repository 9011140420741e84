// Brings evidence and verdicts into the reader: the claims view, the marks on the cards, and the lit evidence.

import { h, key } from "../dom.js";
import { ClaimChecks } from "./claim_checks.js";
import { ClaimsView, isDoubtful, VERDICTS } from "./claims_view.js";

/** @import {Claim} from "./claim_checks.js" */
/** @import {Panes} from "../reader/panes.js" */

const ALWAYS = "sumscope-check-each-paper";
const SETTLE_MS = 600; // somebody who is turning pages wants none of them checked

export class Claims {
  /** @type {ClaimChecks | undefined} It is missing where a blind study allows none of this. */
  checks;
  /** @type {[number, number] | undefined} The card and the sentence that "next doubtful" goes on from. */
  #at;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {Panes} panes
   * @param {{picked: (card: any) => void, rearranged: () => void, suggested: () => void}} host
   */
  constructor(panes, host) {
    this.panes = panes;
    this.host = host;
    this.view = new ClaimsView({
      close: () => this.toggle(),
      next: () => this.nextDoubtful(),
      check: (download) => this.#request(download),
      keepChecking: (on) => {
        localStorage.setItem(ALWAYS, on ? "yes" : "no");
        if (on) this.#check();
        this.view.scroller.focus({ preventScroll: true }); // a box that kept the keyboard would take the next key
      },
      showInPaper: (card, claim, evidence) => {
        this.toggle();
        this.#goTo(card, claim, evidence);
      },
    });
    const title = "Set each sentence beside its evidence, and check it";
    this.button = h("button.open-claims", { onclick: () => this.toggle(), title }, key("E"), "Check claims");
    this.nextButton = h("button", { onclick: () => this.nextDoubtful() }, key("U"), "Next doubtful");
  }

  get isOpen() {
    return Boolean(this.checks) && this.panes.arrangement.claims;
  }

  get keys() {
    const closing = this.isOpen ? { escape: () => this.toggle() } : {};
    return this.checks ? { e: () => this.toggle(), u: () => this.nextDoubtful(), ...closing } : {};
  }

  get #always() {
    return localStorage.getItem(ALWAYS) === "yes";
  }

  /** Starts on the paper that the panes show. */
  open() {
    const address = this.panes.paper.claims;
    if (address !== this.checks?.address) {
      this.checks?.stop();
      /** @type {ClaimChecks | undefined} */
      const checks = address && new ClaimChecks(address, () => checks === this.checks && this.#arrived());
      this.checks = checks;
      this.#at = undefined;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(async () => {
        await checks?.load();
        if (checks === this.checks && this.#always && checks?.checker?.state === "here") this.#check();
      }, SETTLE_MS);
    }
    this.#markCards();
  }

  /** Opening the view asks for a check, where that needs no download and sends the paper nowhere. */
  async toggle() {
    this.panes.arrangement.claims = !this.isOpen;
    this.draw();
    this.host.rearranged();
    (this.isOpen ? this.view.scroller : this.button).focus({ preventScroll: true });
    const { checks } = this;
    await checks?.load();
    if (checks === this.checks && this.isOpen && checks?.checker?.state === "here") this.#request(false);
  }

  async nextDoubtful() {
    const { checks } = this;
    await checks?.load();
    if (!checks || checks !== this.checks) return;
    const doubtful = checks.cards.flatMap((checked, card) =>
      (checked?.sentences ?? []).filter(isDoubtful).map((claim) => ({ card, claim })),
    );
    const { cards, current } = this.panes;
    const [card, sentence] = this.#at ?? [current ? cards.indexOf(current) : -1, -1];
    const next =
      doubtful.find((one) => one.card > card || (one.card === card && one.claim.index > sentence)) ?? doubtful[0];
    if (next) this.#goTo(next.card, next.claim);
    else if (!this.isOpen) this.toggle(); // it says whether nothing is doubtful, or nothing is checked yet
  }

  /**
   * Lights all the evidence of a sentence, and scrolls to the best.
   * @param {any} card
   * @param {number} sentence
   */
  async light(card, sentence) {
    const { checks } = this;
    const index = this.panes.cards.indexOf(card);
    if (checks && !card.data.copied?.[sentence]) await checks.load();
    if (checks !== this.checks) return;
    this.#at = [index, sentence];
    const claim = checks?.cards[index]?.sentences.find((one) => one.index === sentence);
    this.#lightUp(
      claim?.evidence.map((one) => one.index) ?? [],
      claim?.evidence[0]?.index ?? card.data.alignment[sentence],
    );
  }

  draw() {
    const { checks, isOpen } = this;
    this.view.element.hidden = !isOpen;
    this.button.hidden = !checks;
    this.nextButton.hidden = !checks?.cards.some((card) => card?.sentences.some(isDoubtful));
    this.button.ariaBusy = Boolean(checks) && checks?.working !== null;
    if (!checks || !isOpen) return;
    if (!checks.checker && !checks.problem) checks.load();
    this.view.draw(this.panes.paper, checks, this.#always);
  }

  /** @param {boolean} download */
  #request(download) {
    // Once somebody has asked for the model, their suggestions use it, until they say otherwise.
    if (this.checks?.checker?.state !== "remote" && !localStorage.getItem(ALWAYS)) localStorage.setItem(ALWAYS, "yes");
    this.#check(download);
  }

  /** The summary in hand comes first, then those on screen. */
  #check(download = false) {
    const { panes } = this;
    const wanted = () => [panes.current, ...panes.cards.filter((card) => !card.element.hidden), ...panes.cards];
    this.checks?.run(() => wanted().map((card) => (card ? panes.cards.indexOf(card) : -1)), download);
  }

  #arrived() {
    if (this.#markCards()) this.host.suggested();
    this.draw();
  }

  /** Gives the cards their verdicts and suggestions, and returns whether any suggestions are new. */
  #markCards() {
    let suggested = false;
    this.checks?.cards.forEach((checked, index) => {
      const card = this.panes.cards[index];
      for (const claim of checked?.sentences.filter((one) => one.verdict && !one.copied) ?? []) {
        const { sign, name } = VERDICTS[claim.verdict ?? "supported"];
        const element = card.view?.sentences[claim.index];
        Object.assign(element.dataset, { verdict: claim.verdict, sign });
        element.title = `${name}, says the model. Click for the evidence.`;
      }
      if (checked?.suggestions && card.data.suggestions !== checked.suggestions) {
        card.data.suggestions = checked.suggestions;
        suggested = true;
      }
    });
    return suggested;
  }

  /**
   * @param {number} index
   * @param {Claim} claim
   * @param {number} [evidence] The source sentence to scroll to, if not the best.
   */
  #goTo(index, claim, evidence) {
    this.#at = [index, claim.index];
    if (this.isOpen) return this.view.goTo(index, claim);
    const card = this.panes.cards[index];
    const sentence = card.view?.sentences[claim.index];
    this.panes.reveal(sentence);
    if (!card.data.reference) this.host.picked(card);
    sentence.focus({ preventScroll: true });
    const all = claim.evidence.map((one) => one.index);
    this.#lightUp(all, evidence ?? all[0]);
  }

  /**
   * @param {number[]} evidence
   * @param {number | undefined} sought
   */
  #lightUp(evidence, sought) {
    if (sought !== undefined) this.panes.showSentence(sought);
    this.panes.source.light(evidence);
  }
}
