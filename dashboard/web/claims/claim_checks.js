// Asks the server for the open paper's evidence, and has its texts checked one after another.

/** @typedef {[string, boolean]} Run Some text, and whether it is marked as differing. */
/** @typedef {"supported" | "unsupported" | "contradicted"} Verdict */
/**
 * @typedef {object} Claim
 * @property {number} index Among its text's sentences.
 * @property {Verdict | null} verdict
 * @property {number | null} support
 * @property {string} reason A chat model's.
 * @property {boolean} copied
 * @property {Run[]} runs
 * @property {{index: number, runs: Run[]}[]} evidence Best first.
 */
/**
 * @typedef {object} Checked
 * @property {Claim[]} sentences
 * @property {number | null} support It is null while a sentence has no verdict.
 * @property {string} model
 * @property {string[]} notes
 * @property {object[] | null} suggestions The rules' and the model's together.
 */
/** @typedef {{state: "here" | "absent" | "remote" | "unusable", says: string, size?: string}} Checker */

/** The checks of one paper. */
export class ClaimChecks {
  /** @type {(Checked | null)[]} One for each card, once loaded. */
  cards = [];
  /** @type {Checker | undefined} */
  checker;
  /** @type {number | "model" | null} The card that is being checked, or the download. */
  working = null;
  problem = "";
  #stopped = false;
  #running = false;
  /** @type {Promise<void> | undefined} */
  #loading;

  /**
   * @param {string} address
   * @param {() => void} changed
   */
  constructor(address, changed) {
    this.address = address;
    this.changed = changed;
  }

  /** The cards that still lack a verdict. */
  get waiting() {
    return this.cards.flatMap((card, index) => (card && card.support === null ? [index] : []));
  }

  /** Gets the evidence, and the verdicts that exist already. It runs no model. */
  load() {
    this.#loading ??= this.#ask("", "GET").then((known) => {
      if (known) Object.assign(this, known);
      else this.#loading = undefined;
      this.changed();
    });
    return this.#loading;
  }

  /**
   * @param {() => number[]} order Gives the cards to check, the most wanted first.
   * @param {boolean} download Whether the person has agreed to the model's download.
   */
  async run(order, download = false) {
    this.#stopped = false;
    if (this.#running) return;
    this.#running = true;
    await this.load();
    if (download) this.checker = (await this.#work("model")) ?? this.checker;
    const failures = [];
    const tried = new Set();
    while (!this.#stopped && (this.checker?.state === "here" || this.checker?.state === "remote")) {
      const next = order().find((index) => this.waiting.includes(index) && !tried.has(index));
      if (next === undefined) break;
      tried.add(next);
      const checked = await this.#work(next);
      if (checked) this.cards[next] = checked;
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

  get stopping() {
    return this.#stopped && this.#running;
  }

  /** @param {number | "model"} what */
  #work(what) {
    this.working = what;
    this.changed();
    return this.#ask(`/${what}`, "POST");
  }

  /**
   * @param {string} path
   * @param {string} method
   * @returns {Promise<any>} The answer, or null with the cause in `problem`.
   */
  async #ask(path, method) {
    this.problem = "";
    try {
      const response = await fetch(this.address + path, { method });
      if (response.ok) return await response.json();
      this.problem = response.status === 500 ? "The check failed. The server's log says why." : await response.text();
    } catch {
      this.problem = "The server cannot be reached. Try again when it is back.";
    }
    return null;
  }
}
