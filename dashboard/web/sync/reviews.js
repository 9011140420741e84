// The reviews of the summaries on screen: what the server last said, with the changes still on their way laid over it.

import { activeTime } from "./active_time.js";
import { newId } from "./outbox.js";
import { answerIn, applyAnswer } from "../questionnaire/questions.js";

const UNDO_DEPTH = 1000;

const blank = (annotator, summary) => ({ annotator, summary, clean: false, skip: false, best: false, ratings: {}, answers: [] });

const adding = ({ id = newId(), ...fields }) => ({ label: id, set: { severity: null, note: "", deleted: false, ...fields } });

export class Reviews {
  #stored;
  refusal = "";

  constructor(outbox, summaries, types, stored, changed) {
    this.#stored = stored ?? { labels: [], reviews: [] };
    Object.assign(this, { outbox, changed });
    this.summaries = summaries;
    this.types = new Map(types.map((type) => [type.name, type]));
    this.listener = outbox.listener = {
      summaries,
      failed: changed,
      received: ({ refused, ...stored }) => {
        this.#stored = stored;
        this.refusal = Object.values(refused)[0] ?? this.refusal;
        changed();
      },
    };
    outbox.sync();
    activeTime.take(); // what went before was spent on another paper
  }

  /** Takes in the summaries that have joined those on screen. */
  show(summaries) {
    if (String(summaries) === String(this.summaries)) return;
    this.summaries = this.listener.summaries = summaries;
    this.outbox.sync();
  }

  /** {labels, dismissed, reviews}, by everyone. It follows the server's rules, so that nothing moves on acknowledgement. */
  get now() {
    const labels = new Map(this.#stored.labels.map((label) => [label.id, label]));
    const reviews = structuredClone(this.#stored.reviews);
    for (const { annotator, summary, label, set, ...change } of this.outbox.waiting) {
      if (!this.summaries.includes(summary)) continue;
      const theirs = reviews.filter((one) => one.annotator === annotator);
      const review = theirs.find((one) => one.summary === summary) ?? reviews[reviews.push(blank(annotator, summary)) - 1];
      if (label) {
        labels.set(label, { id: label, annotator, summary, ...labels.get(label), ...set });
        if (!labels.get(label).deleted && this.isError(labels.get(label))) Object.assign(review, { clean: false, skip: false });
      } else if ("clean" in change) Object.assign(review, { clean: change.clean, skip: false });
      else if ("skip" in change) review.skip = change.skip;
      else if ("value" in change) applyAnswer(review, { question: change.rating, ...change }); // version 0.1 said "rating"
      else {
        if (change.best) for (const other of theirs) other.best = false;
        review.best = change.best;
      }
    }
    const all = [...labels.values()];
    return { labels: all.filter((label) => label.type && !label.deleted), dismissed: all.filter((label) => label.origin === "dismissed"), reviews };
  }

  isError(label) {
    return Boolean(this.types.get(label.type)?.error);
  }

  /** A person's review, with its `verdict`: "errors", "clean" or null. */
  of(annotator, summary, { labels, reviews } = this.now) {
    const own = (one) => one.annotator === annotator && one.summary === summary;
    const review = reviews.find(own) ?? blank(annotator, summary);
    return { ...review, verdict: labels.some((label) => own(label) && this.isError(label)) ? "errors" : review.clean ? "clean" : null };
  }

  /** Adds a label, and returns its id. It may bring its own. */
  add(annotator, summary, label) {
    const made = adding(label);
    this.#do(annotator, summary, [made], [{ label: made.label, set: made.set.deleted ? { origin: "suggestion" } : { deleted: true } }]);
    return made.label;
  }

  /** Adds another person's labels and answers, and perhaps their verdict of no errors, as one step. */
  adopt(annotator, summary, labels, answers, clean) {
    const made = labels.map(adding);
    const earlier = answers.map((answer) => ({ ...answer, value: answerIn(this.of(annotator, summary), answer) }));
    const changes = [...made, ...answers, ...(clean ? [{ clean }] : [])];
    const inverses = [...made.map(({ label }) => ({ label, set: { deleted: true } })), ...earlier, ...(clean ? [{ clean: false }] : [])];
    if (changes.length) this.#do(annotator, summary, changes, inverses);
  }

  edit({ id, annotator, summary, ...before }, set) {
    const back = set.deleted ? { ...before, deleted: false } : Object.fromEntries(Object.keys(set).map((name) => [name, before[name]]));
    this.#do(annotator, summary, [{ label: id, set }], [{ label: id, set: back }]);
  }

  setClean(annotator, summary, clean) {
    this.#do(annotator, summary, [{ clean }], [{ clean: !clean }]);
  }

  rate(annotator, summary, asked, value) {
    const { question, sentence, other } = asked;
    const earlier = answerIn(this.of(annotator, summary), asked);
    this.#do(annotator, summary, [{ question, sentence, other, value }], [{ question, sentence, other, value: earlier }]);
  }

  setBest(annotator, summary, best) {
    const earlier = this.summaries.find((other) => this.of(annotator, other).best);
    this.#do(annotator, summary, [{ best }], [earlier ? { summary: earlier, best: true } : { best: false }]);
  }

  skip(annotator, summaries) {
    const each = (skip) => summaries.map((summary) => ({ summary, skip }));
    this.#do(annotator, summaries[0], each(true), each(false));
  }

  /** Takes back the last step on these summaries. Returns the changes that did so, or null if there was none. */
  undo(annotator) {
    const steps = this.#steps(annotator);
    const last = steps.findLastIndex((step) => this.#isHere(step));
    if (last < 0) return null;
    this.#remember(annotator, steps.toSpliced(last, 1));
    this.#send(steps[last]);
    return steps[last];
  }

  /** The inverse of each step taken on these summaries in this tab. It survives a reload. */
  history(annotator) {
    return this.#steps(annotator).filter((step) => this.#isHere(step));
  }

  #isHere(step) {
    return step.every((change) => this.summaries.includes(change.summary));
  }

  #steps(annotator) {
    return JSON.parse(sessionStorage[this.#historyKey(annotator)] ?? "[]");
  }

  #historyKey(annotator) {
    return `sumscope:undo:${this.outbox.name}:${annotator}`;
  }

  #remember(annotator, history) {
    sessionStorage[this.#historyKey(annotator)] = JSON.stringify(history.slice(-UNDO_DEPTH));
  }

  #do(annotator, summary, changes, inverses) {
    const whose = (change) => ({ annotator, summary, ...change });
    const wasClean = changes[0].label && this.of(annotator, summary).verdict === "clean";
    this.#send(changes.map(whose));
    this.#remember(annotator, [...this.#steps(annotator), [...inverses, ...(wasClean ? [{ clean: true }] : [])].map(whose)]);
    this.changed();
  }

  #send(changes) {
    this.refusal = "";
    for (const change of changes) this.outbox.add({ ...change, seconds: activeTime.take() });
  }
}
