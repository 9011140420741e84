// Whatever marks a paper's texts: labels, raters' labels, suggestions and a model's verdicts. All are drawn, taken in
// hand and stepped through here.

import { annotator } from "../sync/annotator.js";

/** @import {Card} from "../reader/card.js" */
/**
 * @typedef {Api.Finding & {id: string, card: Card, label?: any, verdict?: string | null}} Found It is listed under
 *   `card`, even if its words are in the source or a reference. `label` is the stored label, if it is one.
 */

/** @param {Found} found */
export const isOwn = (found) => Boolean(found.label) && found.maker.name === annotator();
/** @param {Found} found */
export const isSuggestion = (found) => found.maker.kind !== "person" && found.verdict === undefined;
/** @param {{verdict?: string | null}} found */
export const isDoubtful = (found) => found.verdict === "unsupported" || found.verdict === "contradicted";

export class Findings {
  #held = "";
  /** @type {Found | undefined} Where stepping goes on from, even once that finding is accepted or dismissed. */
  #last;
  /** @type {Card | undefined} */
  #current;

  /**
   * @param {import("../reader/shell.js").Shell} shell
   * @param {import("../reader/panes.js").Panes} panes
   */
  constructor(shell, panes) {
    this.shell = shell;
    this.panes = panes;
  }

  /** @returns {Found[]} */
  get all() {
    const { reviews, outbox } = this.shell;
    const { labels = [], dismissed = [] } = reviews?.now ?? {};
    const answered = new Set([...labels, ...dismissed].map((label) => label.id));
    return this.panes.cards.flatMap((card) => {
      const { summary, key, rater } = card.data;
      /** @type {Found[]} */
      const stored = labels
        .filter((/** @type {any} */ label) => label.summary === summary)
        .map((/** @type {any} */ label) => ({
          ...label,
          card,
          label,
          maker: { kind: "person", name: label.annotator },
          reason: label.note,
          evidence: [],
        }));
      const claims = (card.checked?.claims ?? []).map((claim) => ({ ...claim, card, id: `${key}-${claim.index}` }));
      if (rater) return card.data.findings.map((one, index) => ({ ...one, card, id: `${key}-${index}` }));
      const own = stored.filter((one) => isOwn(one) && one.target === "summary");
      // Its id is made of what it stands for, so that every tab knows an answered suggestion again.
      const suggested = (reviews ? (card.checked?.findings ?? card.data.findings) : [])
        .map((one) => ({
          ...one,
          card,
          id: `${outbox.database}-${summary}-${one.start}-${one.end}-${hash(one.type + annotator())}`,
        }))
        .filter(
          (one) =>
            !answered.has(one.id) &&
            !own.some(({ type, start, end }) => type === one.type && start < one.end && one.start < end),
        );
      return [...suggested, ...claims, ...stored];
    });
  }

  /** The finding in hand, which keys act on. */
  get held() {
    return this.#held ? this.all.find((one) => one.id === this.#held) : undefined;
  }

  reset() {
    this.#held = "";
    this.#last = undefined;
    this.#current = this.panes.current;
  }

  /** A summary that is left keeps nothing in hand, and no selection that a key could act on. */
  followPanes() {
    const { current } = this.panes;
    if (current === this.#current) return;
    if (this.#current?.element.contains(getSelection()?.anchorNode ?? null)) getSelection()?.removeAllRanges();
    this.shell.body?.flush();
    this.reset();
  }

  /**
   * Takes a finding in hand, or puts down the one that is.
   * @param {{id: string, card: Card} | Found} [found]
   */
  take(found) {
    this.shell.body?.flush();
    if (found && !found.card.data.reference && found.card !== this.panes.current)
      this.panes.open(found.card, { scroll: false });
    this.#held = found?.id ?? "";
    const { held } = this;
    if (!held?.label) this.#last = held;
    if (held?.evidence.length) this.panes.showEvidence(held.evidence, held.card);
    this.shell.warn("");
  }

  /** @param {Found} [found] Is taken in hand and brought on screen. A selection, which keys would act on first, ends. */
  seek(found) {
    getSelection()?.removeAllRanges();
    this.take(found);
    if (found && !this.panes.arrangement.claims) this.reveal(found);
  }

  /** @param {Found} found */
  reveal(found) {
    const element = this.holderOf(found)?.view?.elementAt(found.start);
    if (element) this.panes.reveal(element);
  }

  /** @param {Found} [found] Gives the keyboard to its sentence, from which ↑ and ↓ go on. */
  focus(found = this.held) {
    const sentence = found && this.holderOf(found)?.view?.elementAt(found.start)?.closest(".ss-sentence");
    sentence?.focus({ preventScroll: true });
  }

  /**
   * Goes to the next finding of a kind, from the last or else from the current summary's start. Returns it.
   * @param {(found: Found) => boolean} wanted
   */
  step(wanted) {
    const { cards, current } = this.panes;
    /** @type {(a: Found, b: Found) => number} */
    const order = (a, b) =>
      cards.indexOf(a.card) - cards.indexOf(b.card) ||
      a.start - b.start ||
      a.end - b.end ||
      a.type.localeCompare(b.type);
    const last = this.#last;
    const found = this.all.filter(wanted).sort(order);
    const onwards = (/** @type {Found} */ one) =>
      last ? order(one, last) > 0 : cards.indexOf(one.card) >= cards.indexOf(current ?? cards[0]);
    const next = found.find(onwards) ?? found.at(0);
    if (next) this.seek(next);
    return next;
  }

  /** @param {Found} found Returns the pane whose text it marks. Two systems may have written the very same. */
  holderOf({ target, text, card }) {
    if (target === "source") return this.panes.source;
    return target === "summary"
      ? card
      : this.panes.cards.find(({ data }) => data.reference && data.text?.number === text);
  }

  /** @param {Found} found Returns its classes, and the words for it. */
  lookOf(found) {
    const { type, card, maker, severity, reason } = found;
    const current = found.id === this.#held && "current";
    if (maker.kind !== "person") {
      const what = type ? `${type} in ${card.data.name}?` : `This sentence of ${card.data.name}.`;
      const says = reason || (found.verdict ? `The model finds it ${found.verdict}.` : "");
      return { look: ["suggested", current].filter(Boolean), title: `${what} ${says}` };
    }
    const foreign = !isOwn(found) && !(card.data.rater && found.target === "summary") && "foreign";
    const about = [severity, found.label && foreign && `by ${maker.name}`].filter(Boolean).join(", ");
    const look = [
      this.shell.reviews?.isError(found) ? "error" : "good",
      severity === "major" && "major",
      foreign,
      current,
    ];
    return {
      look: look.filter(Boolean),
      title: `${type} ${card.data.rater ? "by" : "in"} ${card.data.name}${about && ` (${about})`}`,
    };
  }

  /** A verdict has a sign before its sentence, and is marked like the others only while it is in hand. */
  draw() {
    const drawn = this.all.filter((one) => one.verdict === undefined || one.id === this.#held);
    for (const pane of [this.panes.source, ...this.panes.cards]) {
      const own = drawn.filter((one) => this.holderOf(one) === pane);
      pane.view?.paint(
        own.map((one) => {
          const { look, title } = this.lookOf(one);
          const note = one.maker.kind === "person" && one.reason ? `: ${one.reason}` : "";
          return { start: one.start, end: one.end, label: one.id, look, title: title + note };
        }),
      );
    }
  }
}

/** @param {string} text FNV-1a. */
function hash(text) {
  let sum = 2166136261;
  for (const character of text) sum = Math.imul(sum ^ (character.codePointAt(0) ?? 0), 16777619);
  return (sum >>> 0).toString(16);
}
