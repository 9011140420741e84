// People's corrections of one paper's links: what the server has, with this browser's unsent changes on top.

import { annotator } from "../sync/annotator.js";
import { Outbox } from "../sync/outbox.js";

export class Corrections {
  #stored = [];
  #earlier = []; // what each of this page's changes replaced
  #refusal = "";

  constructor(database, citances, changed) {
    this.changed = changed;
    this.outbox = Outbox.of(database, "/corrections");
    this.outbox.listener = {
      summaries: citances.map((citance) => citance.stored),
      received: ({ corrections, refused }) => {
        this.#stored = corrections;
        this.#refusal = Object.values(refused)[0] ?? this.#refusal;
        changed();
      },
      failed: changed,
    };
    this.outbox.sync();
  }

  /** Everybody's standing verdict on a citance. */
  of(citance) {
    const own = [...this.#stored, ...this.outbox.waiting].filter((one) => one.citance === citance.stored);
    return [...new Map(own.map((one) => [one.annotator, one])).values()].filter((one) => one.sentences);
  }

  mine(citance) {
    return this.of(citance).find((one) => one.annotator === annotator());
  }

  /** Null sentences withdraw the verdict. */
  set(citance, verdict) {
    const { sentences = null, facets = [], link = null } = this.mine(citance) ?? {};
    this.#earlier.push({ citance, verdict: { sentences, facets, link }, by: annotator() });
    this.#send(citance, verdict, annotator());
  }

  get undoable() {
    return this.#earlier.length > 0;
  }

  /** Returns the citance whose change was taken back. */
  undo() {
    const last = this.#earlier.pop();
    if (last) this.#send(last.citance, last.verdict, last.by);
    return last?.citance;
  }

  #send(citance, verdict, by) {
    this.touched = true;
    this.#refusal = "";
    this.outbox.add({ ...verdict, citance: citance.stored, annotator: by });
    this.changed();
  }

  get status() {
    const problem = this.#refusal || (this.outbox.waiting.length && this.outbox.problem);
    if (problem) return { state: "failed", says: `Not saved. ${problem}` };
    if (this.outbox.waiting.length) return { state: "saving", says: "Saving…" };
    return { state: "saved", says: this.touched ? "✓ Saved" : "" };
  }
}
