// Turns selections, findings and keys into changes of a person's review.

import { annotator } from "../sync/annotator.js";
import { isOwn, isSuggestion } from "./findings.js";
import { Footer } from "./footers.js";
import { Inspector } from "./inspector.js";

/** @import {Card} from "../reader/card.js" */
/** @import {Found} from "./findings.js" */
/** @typedef {{target: string, text: number, start: number, end: number}} Place */

const SEVERITIES = [null, "minor", "major"];

export class Labelling {
  /** @type {WeakMap<Card, Footer>} */
  #footers = new WeakMap();
  /** @type {Card | undefined} */
  #active;

  /**
   * @param {import("../reader/shell.js").Shell} shell
   * @param {import("../reader/panes.js").Panes} panes
   * @param {import("./findings.js").Findings} findings
   * @param {Api.Terms} terms
   */
  constructor(shell, panes, findings, terms) {
    this.shell = shell;
    this.panes = panes;
    this.findings = findings;
    this.inspector = new Inspector(terms.max_note, {
      mark: (/** @type {Api.LabelType} */ type) => this.#mark(type),
      edit: (/** @type {any} */ label, /** @type {object} */ fields) => this.#editTyped(label, fields),
      rebound: () => this.#rebound(),
      remove: () => this.#edit(() => ({ deleted: true })),
      answer: (/** @type {boolean} */ accepted) => (accepted ? this.#accept() : this.#dismiss()),
      typing: () => shell.standing.draw(),
      typed: () => findings.focus(),
      strayed: () =>
        shell.warn("No label of yours is in hand, so this note is not stored. Press Esc, then click a label."),
    });
  }

  get reviews() {
    return /** @type {import("../sync/reviews.js").Reviews} */ (this.shell.reviews);
  }

  get types() {
    return this.shell.page.terms?.types ?? [];
  }

  /** The summary that labels count against: the current one, or else the last that could be labelled. */
  get active() {
    const able = this.panes.cards.filter((card) => card.data.summary);
    this.#active = [this.panes.current, this.#active].find((card) => card && able.includes(card)) ?? able.at(0);
    return this.#active;
  }

  /** The keys that act on the selection or on what is in hand. */
  get keys() {
    const remove = this.inspector.actions.remove;
    return {
      ...Object.fromEntries(this.types.map((type) => [type.key, () => this.#mark(type)])),
      s: () => this.#edit(({ severity }) => ({ severity: SEVERITIES[(SEVERITIES.indexOf(severity) + 1) % 3] })),
      t: () => this.inspector.openNote(),
      a: () => this.#accept(),
      x: () => this.#dismiss(),
      z: () => this.undo(),
      delete: remove,
      backspace: remove,
    };
  }

  /** Those that need the summaries in sight. */
  get keysOnCards() {
    return {
      b: () => this.#rebound(),
      c: () => this.#onActive((card) => this.toggleClean(card)),
      v: () => this.#onActive((card) => this.#footers.get(card)?.best?.click()),
    };
  }

  get hint() {
    const { held } = this.findings;
    if (held?.maker.kind === "person") {
      const note = !isOwn(held) && held.reason ? ` Note: ${held.reason}` : "";
      return `${this.findings.lookOf(held).title}: “${this.#quote(held)}”${note}`;
    }
    if (held) return this.findings.lookOf(held).title;
    const { owed, unjudged } = this.shell.work;
    if (owed && !unjudged.length) return `Still to do: ${owed.says}`;
    if (this.panes.arrangement.claims) return "Click a sentence or press U, then choose its type.";
    const against = this.active?.data.name;
    return against
      ? `Select words, then choose their type. What you mark in the source or the reference counts against ${against}.`
      : "";
  }

  draw() {
    const { all, held } = this.findings;
    const { active } = this;
    for (const card of this.panes.cards.filter(({ data }) => data.summary || data.rater)) {
      const footer = this.#footers.get(card) ?? new Footer(card, this);
      this.#footers.set(card, footer);
      footer.draw(all.filter((one) => one.card === card));
      for (const element of [card.element, card.tab]) element.classList.toggle("ss-active", card === active);
    }
    const own = held && isOwn(held) ? held.label : undefined;
    this.inspector.draw(this.types, own, Boolean(held?.type && !own), Boolean(held && isSuggestion(held)));
  }

  /** @param {Card} card */
  toggleClean(card) {
    this.panes.open(card, { scroll: false });
    this.#change(() => {
      const { verdict } = this.reviews.of(annotator(), card.data.summary);
      if (verdict === "errors") this.shell.warn(`You have marked errors in ${card.data.name}. Delete those first.`);
      else this.reviews.setClean(annotator(), card.data.summary, !verdict);
    });
  }

  /** @param {Card} rater Its labels and answers are added to the settled ones, as one step. */
  adopt(rater) {
    this.#change(() => {
      const { summary } = this.active?.data ?? {};
      const theirs = this.findings.all.filter((one) => one.card === rater);
      const labels = theirs.filter((one) => !this.#twinOf(one, this.active)).map((one) => this.#asLabel(one));
      const { verdict } = this.reviews.of(annotator(), summary);
      const clean = !theirs.some((one) => this.reviews.isError(one));
      if (clean && verdict === "errors")
        return this.shell.warn("You have marked errors in Settled. Delete those first.");
      this.reviews.adopt(annotator(), summary, labels, rater.data.rater?.answers, clean && !verdict);
    });
  }

  /** Takes back the last step on one of the summaries listed, and shows where it was. */
  undo() {
    this.inspector.flush();
    const [{ label: id, summary } = /** @type {any} */ ({})] = this.reviews.history(annotator()).at(-1) ?? [];
    const card = this.panes.cards.find(({ data }) => summary && data.summary === summary);
    if (!card) return this.shell.warn("There is nothing to undo on these summaries.");
    const labelled = () => this.findings.all.find((one) => one.label && one.id === id);
    const before = labelled();
    this.reviews.undo(annotator());
    this.panes.open(card);
    this.findings.seek(labelled());
    if (before && !labelled()) this.findings.reveal(before);
  }

  /** Labels the selection; with none, gives this type to what is in hand. @param {Api.LabelType} type */
  #mark(type) {
    const [selected, another] = this.#selections();
    const { held } = this.findings;
    if (another) return this.shell.warn("The selection runs over more than one text. Select words in one of them.");
    const place = selected ?? held;
    if (!place) return this.shell.warn("Select some words first, then choose their type.");
    if (!type.targets.includes(place.target))
      return this.shell.warn(`“${type.name}” is marked in the ${type.targets.join(" or the ")}.`);
    if (selected) this.#add(selected.card, { ...selected.fields, type: type.name });
    else if (held && isOwn(held)) this.#edit(() => ({ type: type.name }));
    else if (held?.maker.kind === "person") this.shell.warn(`That label is ${held.maker.name}'s. A copies it.`);
    else this.#accept(type);
  }

  /** Makes the finding in hand a label of one's own, which stays in hand. @param {Api.LabelType} [chosen] */
  #accept(chosen) {
    const { held } = this.findings;
    if (!held || isOwn(held)) return this.shell.warn("Click a suggestion first, or press G.");
    const type = chosen ?? this.types.find((one) => one.name === held.type && one.targets.includes(held.target));
    if (!type) return this.shell.warn("Choose a type for this sentence.");
    const origin = held.maker.kind === "person" || held.type !== type.name ? "manual" : "suggestion";
    this.#answer(held, (found) => this.#add(found.card, { ...this.#asLabel(found), type: type.name, origin }));
  }

  /** A dismissed suggestion is stored as a deleted label, and the next is taken in hand. */
  #dismiss() {
    const { held } = this.findings;
    if (!held || !isSuggestion(held)) return this.shell.warn("Click a suggestion first, or press G.");
    this.#answer(held, (found) => {
      this.reviews.add(annotator(), found.card.data.summary, {
        ...this.#asLabel(found),
        deleted: true,
        origin: "dismissed",
      });
      if (!this.findings.step(isSuggestion)) this.findings.take();
    });
  }

  /**
   * A suggestion's id holds the person's name, which may only now be given.
   * @param {Found} held
   * @param {(found: Found) => void} act
   */
  #answer(held, act) {
    const same = (/** @type {Found} */ one) => isSuggestion(one) && one.card === held.card && isAlike(one, held);
    this.#change(() => act((isSuggestion(held) && this.findings.all.find(same)) || held));
  }

  /** @param {Found} found */
  #asLabel(found) {
    const { target, text, start, end, type, severity, reason, maker, id } = found;
    const fields = {
      target,
      text,
      start,
      end,
      type,
      severity,
      quote: this.#quote(found),
      note: maker.kind === "person" ? reason : "",
    };
    return isSuggestion(found) ? { ...fields, id } : fields;
  }

  /** @param {Found} found */
  #quote(found) {
    return this.findings.holderOf(found)?.view?.slice(found.start, found.end);
  }

  /**
   * The same words with the same type are one label, which is then only taken in hand.
   * @param {Card | undefined} on The card that holds the words.
   * @param {Place & {type: string, origin?: string}} fields
   */
  #add(on, fields) {
    const card = on?.data.summary ? on : this.active;
    if (!card) return this.shell.warn("There is no summary here to label.");
    this.#change(() => {
      getSelection()?.removeAllRanges();
      const id = this.#twinOf(fields, card)?.id ?? this.reviews.add(annotator(), card.data.summary, fields);
      this.findings.take({ id, card });
    });
  }

  /** @param {Place & {type: string}} fields @param {Card} [card] */
  #twinOf(fields, card) {
    return this.findings.all.find((one) => one.card === card && isOwn(one) && isAlike(one, fields));
  }

  #rebound() {
    const [selected] = this.#selections();
    const { held } = this.findings;
    if (!held || !selected || selected.pane !== this.findings.holderOf(held)) {
      return this.shell.warn("Click a label, select its new words in the same text, then press B.");
    }
    getSelection()?.removeAllRanges();
    const { start, end, quote } = selected.fields;
    this.#edit(() => ({ start, end, quote }));
  }

  /** @param {(label: Found) => Record<string, unknown>} changed */
  #edit(changed) {
    this.inspector.flush();
    const { held } = this.findings;
    if (!held || !isOwn(held)) return this.shell.warn("Click one of your own labels first.");
    const fields = changed(held);
    const twin = !isAlike(held, { ...held, ...fields }) && this.#twinOf({ ...held, ...fields }, held.card);
    if (twin) return this.shell.warn(`You have labelled those words ${twin.type} already.`);
    this.#change(() => this.reviews.edit(held.label, fields));
  }

  /** A label that another tab has deleted meanwhile comes back, since its note is the newer edit. @type {(label: any, fields: object) => void} */
  #editTyped = (label, fields) => {
    const { id, annotator, summary, ...whole } = label;
    const isGone = this.reviews.summaries.includes(summary) && !this.findings.all.some((one) => one.id === id);
    this.reviews.edit(label, isGone ? { ...whole, ...fields, deleted: false } : fields);
  };

  /** @param {() => void} act */
  #change(act) {
    this.shell.standing.warning = "";
    this.shell.standing.named(act);
  }

  /** A summary that is out of sight is shown, and not judged. @param {(card: Card) => void} act */
  #onActive(act) {
    const { active } = this;
    if (!active?.element.hidden) return active && act(active);
    this.panes.open(active);
    this.shell.warn(`This is ${active.data.name}, the active summary. Press the key again to judge it.`);
  }

  /** The selected words in each text on screen that has any. */
  #selections() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return [];
    return [this.panes.source, ...this.panes.cards].flatMap((pane) => {
      const { view, element } = pane;
      const span = element.checkVisibility({ visibilityProperty: true }) && view?.spanOf(selection.getRangeAt(0));
      if (!span || !view) return [];
      const card = this.panes.cards.find((one) => one === pane);
      return { pane, card, target: view.target, fields: { ...span, target: view.target, text: view.number } };
    });
  }
}

/** @type {(a: Place & {type: string}, b: Place & {type: string}) => boolean} */
const isAlike = (a, b) =>
  a.target === b.target && a.text === b.text && a.start === b.start && a.end === b.end && a.type === b.type;
