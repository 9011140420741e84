// Asks the server for the open paper's evidence, and has its texts checked one after another.

import { request } from "../sync/server.js";

/** @import {Card} from "../reader/card.js" */

/** The checks of one paper. Each card gets its own as `checked`. */
export class ClaimChecks {
  /** @type {Api.Checker | undefined} */
  checker;
  /** @type {Card | "model" | null} The card that is being checked, or the download. */
  working = null;
  problem = "";
  #stopped = false;
  #running = false;
  /** @type {Promise<void> | undefined} */
  #loading;

  /**
   * @param {string} url
   * @param {Card[]} cards
   * @param {() => void} changed
   */
  constructor(url, cards, changed) {
    this.url = url;
    this.cards = cards;
    this.changed = changed;
  }

  /** The cards that still lack a verdict. */
  get waiting() {
    return this.cards.filter((card) => card.checked?.support === null);
  }

  get stopping() {
    return this.#stopped && this.#running;
  }

  /** Gets the evidence, and the verdicts that exist already. It runs no model. */
  load() {
    this.#loading ??= this.#ask("", "GET").then((/** @type {Api.Checks | null} */ known) => {
      if (!known) this.#loading = undefined;
      this.checker = known?.checker;
      for (const card of this.cards) if (card.checked?.support == null) card.checked = known?.cards[card.data.key];
      this.changed();
    });
    return this.#loading;
  }

  /** @param {Card[]} cards Those of the same paper, with new ones among them. */
  reload(cards) {
    const loaded = this.#loading;
    this.cards = cards;
    this.#loading = undefined;
    if (loaded) this.load();
  }

  /**
   * @param {() => (Card | undefined)[]} order Gives the cards to check, the most wanted first.
   * @param {boolean} download Whether the person has agreed to the model's download.
   */
  async run(order, download = false) {
    this.#stopped = false;
    if (this.#running) return;
    this.#running = true;
    await this.load();
    if (download) this.checker = (await this.#work("model"))?.checker ?? this.checker;
    const failures = [];
    const tried = new Set();
    while (!this.#stopped && (this.checker?.state === "here" || this.checker?.state === "remote")) {
      const next = order().find((card) => card && this.waiting.includes(card) && !tried.has(card));
      if (!next) break;
      tried.add(next);
      const checked = await this.#work(next);
      if (checked) next.checked = checked;
      else failures.push(this.problem);
    }
    this.problem = failures[0] ?? this.problem;
    this.working = null;
    this.#running = false;
    this.changed();
  }

  /** Lets the text in hand finish, and starts no other. */
  stop() {
    this.#stopped = true;
  }

  /** @param {Card | "model"} what */
  #work(what) {
    this.working = what;
    this.changed();
    return this.#ask(what === "model" ? "" : `&card=${what.data.key}`, "POST");
  }

  /** Returns the answer, or null with the cause in `problem`. @param {string} query @param {string} method */
  #ask(query, method) {
    this.problem = "";
    return request(this.url + query, { method, patient: true }).catch((error) => {
      this.problem = error.message;
      return null;
    });
  }
}
