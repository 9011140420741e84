// Labelling: turns selections and keys into changes, and paints the labels at once.

import { annotator, askName } from "../sync/annotator.js";
import { h, key } from "../dom.js";
import { drawFixed, Footer, lookOf } from "./footers.js";
import { Inspector } from "./inspector.js";
import { Outbox } from "../sync/outbox.js";
import { answerIn } from "../questionnaire/questions.js";
import { Reviews } from "../sync/reviews.js";
import { asLabel, openSuggestions } from "./suggestions.js";

const SEVERITIES = [null, "minor", "major"];

export class Labelling {
  #current = null; // the id of the label, or the suggestion, in hand
  #currentFixed = null; // the rater's label that was last looked for
  #warning = "";

  /** `host` gives the reader's root element and panes, and is told of a new name and of each repaint. */
  constructor(review, host) {
    this.host = host;
    this.types = review.types;
    this.study = review.study;
    this.outbox = Outbox.of(review.database, review.route);
    this.inspector = new Inspector(review.types, review.maxNote, {
      mark: (type) => this.mark(type),
      edit: (label, fields) => this.reviews.edit(label, fields),
      rebound: () => this.rebound(),
      remove: () => this.remove(),
      answer: (accepted) => this.#answer(accepted),
      typing: () => this.#drawStatus(),
      strayed: () => this.warn("No label of yours is in hand, so this note is not stored. Press Esc, then click a label."),
    });
    this.saved = h("span.saved", { role: "status" });
    this.undoButton = h("button", { onclick: () => this.undo(), "data-repeats": "" }, key("Z"), "Undo");
    this.name = h("button", { onclick: () => this.#askName(() => {}), disabled: Boolean(this.study), title: "Change the annotator's name" });
    this.inspector.row.append(h("span.standing", {}, this.undoButton, this.name, this.saved));
  }

  /** Starts on a paper's cards. `sought` says where a label to scroll to was made. */
  open(cards, sought) {
    this.inspector.flush();
    this.cards = cards.filter((card) => card.view);
    this.summaries = this.cards.filter((card) => card.data.summary);
    this.active = this.summaries.find((card) => card === this.host.panes.current) ?? this.summaries[0];
    this.sought = sought;
    this.#warning = "";
    this.choosing = Boolean(this.study?.best) && this.summaries.length > 1;
    for (const card of this.summaries) {
      card.standing = new Footer(card, this.choosing, {
        clean: () => this.toggleClean(card),
        rate: (asked, value) => this.reviews.rate(annotator(), card.data.summary, asked, value),
        best: (chosen) => this.reviews.setBest(annotator(), card.data.summary, chosen),
      });
    }
    for (const card of this.cards.filter((one) => one.data.fixed)) {
      drawFixed(card, (label) => this.#seekFixed(card, label), (labels) => this.#adopt(labels));
      const errors = card.data.fixed.filter((label) => label.error).length;
      const verdict = errors ? "errors" : card.data.done ? "clean" : null;
      this.host.panes.tabs.get(card)?.drawStanding({ verdict, errors, skip: false });
    }
    this.reviews = new Reviews(this.outbox, this.summaries.map((card) => card.data.summary), this.types, () => this.draw());
    this.draw();
  }

  get keys() {
    return {
      ...Object.fromEntries(this.types.map((type) => [type.key, () => this.mark(type)])),
      s: () => this.#editOwn((label) => ({ severity: SEVERITIES[(SEVERITIES.indexOf(label.severity) + 1) % 3] })),
      t: () => this.inspector.openNote(),
      b: () => this.rebound(),
      c: () => this.#onActive((card) => this.toggleClean(card)),
      v: () => this.choosing && this.#onActive((card) => card.standing.best.click()),
      g: () => this.#seekSuggestion(),
      a: () => this.#answer(true),
      x: () => this.#answer(false),
      z: () => this.undo(),
      delete: () => this.remove(),
      backspace: () => this.remove(),
      escape: () => this.#takeAlone(null),
    };
  }

  get reviewed() {
    const now = this.reviews.now;
    return this.summaries.filter((card) => this.reviews.of(annotator(), card.data.summary, now).verdict);
  }

  get skipped() {
    const now = this.reviews.now;
    return this.summaries.map((card) => this.reviews.of(annotator(), card.data.summary, now)).some((one) => one.skip && !one.verdict);
  }

  /** What a study still wants of this paper, as {card, says}; or null. A skipped paper wants nothing. */
  get owed() {
    const now = this.reviews.now;
    const own = this.summaries.map((card) => ({ card, ...this.reviews.of(annotator(), card.data.summary, now) }));
    if (this.skipped) return null;
    for (const { card, verdict, ...review } of own) {
      if (!verdict) return { card, says: `Mark the errors in ${card.data.name}, or press C if it has none.` };
      const open = card.data.questions.find((asked) => answerIn(review, asked) === null);
      if (open) return { card, says: `Under ${card.data.name}, answer “${open.prompt}”.` };
    }
    return this.choosing && !own.some((one) => one.best) ? { card: this.active, says: "Choose the best summary." } : null;
  }

  skip() {
    const reviewed = this.reviewed;
    this.reviews.skip(annotator(), this.summaries.filter((card) => !reviewed.includes(card)).map((card) => card.data.summary));
  }

  /** A click makes its summary the active one, and takes its label in hand; again, the next of those stacked there. */
  clicked({ target, pointerType }, selected) {
    if (!target.closest(".ss-source, .ss-card") || target.closest("button, footer")) return;
    this.focused(target);
    // A label stays in hand during a selection, which may be meant as its new bounds.
    if (selected) return;
    const stacked = target.closest("[data-labels]")?.dataset.labels.split(" ") ?? [];
    if (stacked.length) return this.#takeAlone(stacked[(stacked.indexOf(this.#current) + 1) % stacked.length]);
    this.#take(null);
    // A finger cannot drag over words, so a tap selects a sentence, whose ends can then be moved.
    const sentence = pointerType === "touch" && target.closest(".ss-sentence");
    if (sentence) getSelection().selectAllChildren(sentence);
  }

  /** The summary that is clicked, or that the keyboard enters, is the one that keys act on. */
  focused(target) {
    const card = this.summaries.find((one) => one.element.contains(target));
    if (!card || card === this.active) return;
    this.#setActive(card, { scroll: false }); // nothing may move under a pointer that is still down
    if (!target.closest(".ss-chips")) return this.#take(null);
    // Drawing in full would replace the chip before its click.
    this.inspector.flush();
    this.#current = null;
    this.#drawActive();
  }

  /** Labels the selection; with none, gives the label in hand this type. */
  mark(type) {
    const selected = this.#selection();
    const label = this.#own();
    if (selected?.several) return this.warn("The selection runs over more than one text. Select words in one of them.");
    if (!selected && !label) return this.warn("Select some words first, then choose their type.");
    if (!type.targets.includes((selected ?? label).target)) {
      return this.warn(`“${type.name}” is marked in the ${type.targets.join(" or the ")}.`);
    }
    if (!selected) return this.#editOwn(() => ({ type: type.name }));
    const { card = this.active, ...span } = selected;
    if (!card) return this.warn("There is no summary here to label.");
    this.#named(() => {
      getSelection().removeAllRanges();
      this.#take(this.reviews.add(annotator(), card.data.summary, { ...span, type: type.name }));
    });
  }

  rebound() {
    const { start, end, quote, text, target } = this.#selection() ?? {};
    const label = this.#own();
    if (!label || text !== label.text || target !== label.target) {
      return this.warn("Click a label, select its new words in the same text, then press B.");
    }
    getSelection().removeAllRanges();
    this.#editOwn(() => ({ start, end, quote }));
  }

  remove() {
    this.#editOwn(() => ({ deleted: true }));
  }

  toggleClean(card) {
    this.#setActive(card);
    this.#named(() => {
      const verdict = this.reviews.of(annotator(), card.data.summary).verdict;
      if (verdict === "errors") return this.warn(`You have marked errors in ${card.data.name}. Delete those first.`);
      this.#warning = "";
      this.reviews.setClean(annotator(), card.data.summary, !verdict);
    });
  }

  /** A summary that is out of sight is shown, and not judged. */
  #onActive(act) {
    if (!this.active) return;
    if (!this.active.element.hidden) return act(this.active);
    this.#setActive(this.active);
    this.warn(`This is ${this.active.data.name}, the active summary. Press the key again to judge it.`);
  }

  /** Takes back the last step on one of the summaries listed, and shows where it was. */
  undo() {
    this.inspector.flush();
    const step = this.reviews.history(annotator()).at(-1);
    if (!step) return this.warn("There is nothing to undo on these summaries.");
    const [{ label: id, summary }] = step;
    const labelled = () => this.reviews.now.labels.find((label) => label.id === id);
    const before = labelled();
    this.reviews.undo(annotator());
    this.#setActive(this.#cardOf({ summary }));
    this.#takeAlone(labelled()?.id ?? null);
    if (labelled() ?? before) this.#reveal(labelled() ?? before);
  }

  /** Makes the first summary that is still to be reviewed the active one. */
  startOnUnreviewed() {
    const reviewed = this.reviewed;
    this.activate(this.summaries.find((card) => !reviewed.includes(card)) ?? this.active);
  }

  #suggestions(now = this.reviews.now) {
    return this.reviews.loaded ? this.summaries.flatMap((card) => openSuggestions(card, this.outbox.database, now)) : [];
  }

  /** The one after that in hand; else the active summary's first, or the next summary's that has any. */
  #seekSuggestion(card = this.active) {
    const open = this.#suggestions();
    if (!open.length) return this.warn("There are no more suggestions on this paper.");
    const held = open.findIndex((one) => one.id === this.#current && one.card === card);
    const onwards = open.find((one) => this.summaries.indexOf(one.card) >= this.summaries.indexOf(card));
    this.#seek((held >= 0 ? open[(held + 1) % open.length] : (onwards ?? open[0])).id);
  }

  /** An accepted suggestion stays in hand, to be given a severity or a note. After a dismissed one comes the next. */
  #answer(accepted) {
    const place = this.#suggestions().findIndex((one) => one.id === this.#current);
    if (place < 0) return this.warn("Click a suggestion first, or press G.");
    this.#named(() => {
      const suggestion = this.#suggestions()[place]; // its id holds the name, which may only now have been given
      this.#take(this.reviews.add(annotator(), suggestion.card.data.summary, asLabel(suggestion, accepted)));
      const following = this.#suggestions()[place];
      if (!accepted && following) this.#seek(following.id);
    });
  }

  /** Adds a rater's labels to the settled ones. */
  #adopt(fixed) {
    this.#named(() => {
      const { summary } = this.active.data;
      const own = this.reviews.now.labels.filter((label) => label.annotator === annotator());
      const same = (one) => (other) => ["target", "start", "end", "type"].every((field) => one[field] === other[field]);
      const fresh = fixed.filter((label) => !own.some(same(label))).map(({ error, ...label }) => label);
      if (fresh.length) this.reviews.add(annotator(), summary, ...fresh);
      if (!fixed.some((label) => label.error) && this.reviews.of(annotator(), summary).verdict !== "clean") this.toggleClean(this.active);
    });
  }

  /** Brings a label's words on screen. A rater's label in a summary is on that rater's card. */
  #reveal(label, rater) {
    const owner = (label.target === "summary" && rater) || [this.host.panes.source, ...this.cards].find((one) => this.#holds(one, label));
    const element = owner?.view.elementAt(label.start);
    if (element) this.host.panes.reveal(element);
  }

  /** Opens at a label of the Labels page: one that is stored here, a rater's, or a verdict of no errors. */
  #arrive({ label: id, summary, annotator: author, target, start, end }) {
    if (this.reviews.now.labels.some((label) => label.id === id)) return this.#seek(id);
    const rater = this.cards.find((card) => card.data.fixed && card.data.name === author);
    if (!rater) return this.activate(this.#cardOf({ summary }) ?? this.active);
    this.host.panes.open(rater);
    const fixed = rater.data.fixed.find((label) => label.target === target && label.start === start && label.end === end);
    if (fixed) this.#seekFixed(rater, fixed);
  }

  #seekFixed(card, label) {
    this.#currentFixed = label;
    this.draw();
    this.#reveal(label, card);
  }

  #holds({ view, data }, label) {
    // Two systems may have written the very same text.
    return label.text === view.number && label.target === view.target && (view.target !== "summary" || label.summary === data.summary);
  }

  /** A card that cannot be labelled is only looked at. */
  activate(card) {
    if (this.summaries.includes(card)) this.#setActive(card);
    this.#take(null);
  }

  /** The active summary is on screen, and no other keeps a selection that a key could act on. */
  #setActive(card, options) {
    this.active = card;
    if (this.summaries.some((other) => other !== card && other.element.contains(getSelection().anchorNode))) getSelection().removeAllRanges();
    this.host.panes.open(card, options);
  }

  /** The selected words, if they are on screen; or {several: true} if they lie in more than one text. */
  #selection() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const spans = [this.host.panes.source, ...this.cards].flatMap((owner) => {
      const span = owner.element.checkVisibility({ visibilityProperty: true }) && owner.view.spanOf(selection.getRangeAt(0));
      return span ? [{ ...span, target: owner.view.target, text: owner.view.number, card: owner.data?.summary ? owner : undefined }] : [];
    });
    return spans.length > 1 ? { several: true } : (spans[0] ?? null);
  }

  #own() {
    return this.reviews.now.labels.find((label) => label.id === this.#current && label.annotator === annotator());
  }

  #editOwn(fields) {
    this.inspector.flush();
    const label = this.#own();
    if (!label) return this.warn("Click one of your own labels first.");
    this.#warning = "";
    this.reviews.edit(label, fields(label));
  }

  #named(then) {
    if (annotator()) then();
    else this.#askName(then);
  }

  #askName(then) {
    askName(this.host.root, () => {
      then();
      this.draw();
      this.host.named();
    });
  }

  warn(warning) {
    this.#warning = warning;
    this.draw();
  }

  #take(id) {
    this.inspector.flush();
    this.#current = id;
    const suggestion = this.#suggestions().find((one) => one.id === id);
    const card = suggestion?.card ?? this.#cardOf(this.reviews.now.labels.find((label) => label.id === id));
    if (card && card !== this.active) this.#setActive(card);
    if (Number.isInteger(suggestion?.evidence)) this.host.panes.showSentence(suggestion.evidence);
    this.warn("");
  }

  /** Takes a label in hand, or none, and ends any selection, which keys would otherwise act on first. */
  #takeAlone(id) {
    getSelection().removeAllRanges();
    this.#take(id);
  }

  #seek(id) {
    this.#takeAlone(id);
    const mark = this.host.root.querySelector(`[data-labels~="${CSS.escape(id)}"]`);
    if (mark) this.host.panes.reveal(mark);
  }

  #cardOf(label) {
    return this.summaries.find((card) => card.data.summary === label?.summary);
  }

  #describe(label) {
    const about = [label.severity, label.annotator !== annotator() && `by ${label.annotator}`].filter(Boolean).join(", ");
    return `${label.type} in ${this.#cardOf(label).data.name}${about && ` (${about})`}`;
  }

  #markOf(label) {
    const look = [
      ...lookOf(label, this.reviews.isError(label)),
      label.annotator !== annotator() && "foreign",
      label.id === this.#current && "current",
    ].filter(Boolean);
    const title = [this.#describe(label), label.note].filter(Boolean).join(": ");
    return { start: label.start, end: label.end, label: label.id, look, title };
  }

  draw() {
    const now = this.reviews.now;
    const open = this.#suggestions(now);
    for (const owner of [this.host.panes.source, ...this.cards]) {
      const labels = now.labels.filter((label) => this.#holds(owner, label)).map((label) => this.#markOf(label));
      const suggested = open
        .filter((one) => one.card === owner)
        .map(({ id, start, end, type, reason }) => ({ start, end, label: id, look: ["suggested", ...(id === this.#current ? ["current"] : [])], title: `${type}? ${reason}` }));
      owner.view.paint([...this.#fixedMarks(owner), ...suggested, ...labels]);
    }
    for (const card of this.summaries) {
      const chips = now.labels.filter((label) => label.summary === card.data.summary).map((label) => {
        const { look, title } = this.#markOf(label);
        return h(["button.chip", ...look].join("."), { onclick: () => this.#seek(label.id), title }, label.type);
      });
      const count = open.filter((one) => one.card === card).length;
      if (count) chips.push(h("button.chip.suggested", { onclick: () => this.#seekSuggestion(card), title: "Go to the next suggestion (G)" }, `${count} suggested`));
      const review = this.reviews.of(annotator(), card.data.summary, now);
      card.standing.draw(review, chips, now.reviews);
      const errors = now.labels.filter((label) => label.summary === card.data.summary && label.annotator === annotator() && this.reviews.isError(label));
      this.host.panes.tabs.get(card).drawStanding({ ...review, errors: errors.length });
    }
    this.#drawActive();
    this.#drawStatus();
    this.host.drawn();
    if (this.sought && this.reviews.loaded) {
      const sought = this.sought;
      this.sought = null;
      this.#arrive(sought);
    }
  }

  /** A rater's labels show in their own card, and their omissions in the source or the reference. */
  #fixedMarks(owner) {
    return this.cards.flatMap((card) =>
      (card.data.fixed ?? [])
        .filter((label) => (label.target === "summary" ? card === owner : this.#holds(owner, label)))
        .map((label) => ({ ...label, look: [...lookOf(label, label.error), ...(card === owner ? [] : ["foreign"]), ...(label === this.#currentFixed ? ["current"] : [])], title: `${label.type}, by ${card.data.name}` })),
    );
  }

  #drawActive() {
    for (const card of this.summaries) {
      for (const { element } of [card, this.host.panes.tabs.get(card)]) element.classList.toggle("ss-active", card === this.active);
    }
    const label = this.reviews.now.labels.find((one) => one.id === this.#current);
    const own = this.#own();
    const inHand = label && `${this.#describe(label)}: “${label.quote}”${!own && label.note ? ` Note: ${label.note}` : ""}`;
    const suggestion = this.#suggestions().find((one) => one.id === this.#current);
    const suggested = suggestion && `${suggestion.type} in ${suggestion.card.data.name}? ${suggestion.reason}`;
    const hint = this.active ? `Select words, then choose their type. What you mark in the source or the reference counts against ${this.active.data.name}.` : "";
    const trouble = this.outbox.problem && this.outbox.waiting.length && `${this.outbox.problem} Your changes are kept in this browser, and sent when it works again.`;
    const warning = trouble || this.reviews.refusal || this.#warning;
    this.inspector.draw(own, warning || inHand || suggested || hint, Boolean(warning), Boolean(suggestion));
  }

  #drawStatus() {
    const { waiting, problem } = this.outbox;
    const [state, says] =
      this.outbox.preview ? ["saving", "Preview"]
      : problem && waiting.length ? ["failed", `Not saved (${waiting.length})`]
      : this.reviews.refusal ? ["failed", "Not saved"]
      : problem ? ["failed", "No connection"]
      : waiting.length || this.inspector.typing ? ["saving", "Saving…"]
      : this.reviews.loaded ? ["saved", "✓ Saved"]
      : ["saving", "Loading…"];
    this.saved.dataset.state = state;
    this.saved.textContent = says;
    this.name.textContent = annotator();
    this.name.hidden = !annotator();
    this.undoButton.disabled = !this.reviews.history(annotator()).length;
  }
}
