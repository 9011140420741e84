// What the reader asks of its page: moves to other papers, and keeping its settings in the address.
//
// Streamlit merges requests that arrive during a run, and answers each from the address that it was sent with. So
// one request is under way at a time, and the next is sent when the page has answered it.

/** @typedef {"next" | "previous" | "unreviewed"} Move */
/** @typedef {{id: string, go: Move | null}} Request */

export class Requests {
  /** @type {(Move | null)[]} */
  #waiting = [];
  /** @type {Request | null} */
  sent = null;

  /**
   * @param {(request: Request) => void} send
   * @param {() => string} newId
   */
  constructor(send, newId) {
    this.send = send;
    this.newId = newId;
  }

  /** Whether the paper on screen is about to be replaced. */
  get moving() {
    return Boolean(this.sent?.go) || this.#waiting.some(Boolean);
  }

  /**
   * Every request carries the settings, so one with no move is needed only if none is waiting.
   * @param {Move | null} go
   */
  add(go) {
    if (go) this.#waiting = [...this.#waiting.filter(Boolean), go];
    else if (!this.#waiting.length) this.#waiting.push(null);
    this.#sendNext();
  }

  /** @param {string | null} id That of the last request that the page has acted on. */
  answered(id) {
    if (id !== this.sent?.id) return;
    this.sent = null;
    this.#sendNext();
  }

  /** Stops waiting, and drops the moves that have not been sent. */
  abandon() {
    this.#waiting = [];
    this.sent = null;
  }

  #sendNext() {
    if (this.sent || !this.#waiting.length) return;
    this.sent = { id: this.newId(), go: this.#waiting.shift() ?? null };
    this.send(this.sent);
  }
}
