// Changes on their way to the server. Each waits in the browser's storage until it is acknowledged, so a reload, a
// closed tab or a stopped server loses none.
//
// Tabs share the storage and take no locks. Every tab sends every change that it finds, oldest first, and the server
// applies a change once however often it is sent. So no change can overtake an older one.

/**
 * @typedef {{id: string, made: number, [field: string]: any}} Change
 * @typedef {{database: string, summaries: number[], changes: Change[]}} Request
 * @typedef {{refused: Record<string, string>, now?: number, [field: string]: any}} Answer
 * @typedef {(route: string, request: Request) => Promise<Answer>} Post Rejects with a message for the person.
 * @typedef {{summaries: number[], received(answer: any): void, failed(): void}} Listener
 */

// A change is stored under PREFIX + "database:route:id", as every release has stored it.
export const PREFIX = "sumscope:unsaved:";
const KEY = new RegExp(`^${PREFIX}([^:]*):(/.*):[^:]+$`);
const LAST_MADE = "sumscope:last-made";
const BATCH = 100;
const PROMPT_MS = 2000; // an answer that took longer says little about the server's clock

/** Returns a random id. crypto.randomUUID is missing from a page that came over plain HTTP from another machine. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The changes for one route of one database or invitation. */
export class Outbox {
  /** @type {Change[]} What this tab has not seen acknowledged, oldest first, whichever tab made it. */
  waiting = [];
  /** Why the last request failed, or "". */
  problem = "";
  /** @type {Listener | null} The view on screen. Every answer holds what is stored about its `summaries`. */
  listener = null;
  #queue;

  /**
   * @param {Queue} queue
   * @param {string} database
   * @param {string} route
   */
  constructor(queue, database, route) {
    this.#queue = queue;
    this.database = database;
    this.route = route;
    this.name = `${database}:${route}`;
  }

  /**
   * Keeps a change, and starts to send it.
   * @param {Record<string, any>} change
   */
  add(change) {
    this.#queue.add(this, change);
  }

  /** Sends what is waiting and fetches the listener's answer. It resolves when that is done or has failed. */
  sync() {
    return this.#queue.sync(this);
  }
}

/** One tab's view of all the changes that wait in this browser. */
export class Queue extends EventTarget {
  /** @type {Map<string, Outbox>} */
  outboxes = new Map();
  /** @type {Map<string, string>} Why the server turned down changes that no view was there to hear of, by id. */
  refused = new Map();
  /** @type {Set<string>} The ids of waiting changes that the storage would not take. */
  unstored = new Set();
  /** @type {Set<Outbox>} */
  #outdated = new Set();
  /** @type {Promise<void> | null} */
  #sending = null;
  #skew = 0; // the server's clock less this one; it errs late, so that a fresh edit never counts as an old one
  #lastMade = 0;
  #storage;
  #post;
  #clock;

  /**
   * @param {Storage} storage
   * @param {Post} post
   * @param {() => number} clock
   */
  constructor(storage, post, clock = Date.now) {
    super();
    this.#storage = storage;
    this.#post = post;
    this.#clock = clock;
    this.#collect();
  }

  /**
   * @param {string} database
   * @param {string} route
   */
  outbox(database, route) {
    const name = `${database}:${route}`;
    const outbox = this.outboxes.get(name) ?? new Outbox(this, database, route);
    this.outboxes.set(name, outbox);
    return outbox;
  }

  /**
   * A change is dated by the server's clock, so that the newer of two browsers' edits can stand.
   * @param {Outbox} outbox
   * @param {Record<string, any>} fields
   */
  add(outbox, fields) {
    this.#collect();
    const before = Math.max(this.#lastMade, Number(this.#storage.getItem(LAST_MADE)) || 0);
    this.#lastMade = Math.max(this.#clock() + this.#skew, before + 1, (outbox.waiting.at(-1)?.made ?? 0) + 1);
    const change = { ...fields, id: newId(), made: this.#lastMade };
    outbox.waiting.push(change);
    try {
      this.#storage.setItem(keyOf(outbox, change), JSON.stringify(change));
      this.#storage.setItem(LAST_MADE, String(change.made));
    } catch {
      this.unstored.add(change.id); // the storage is full, so only this tab holds it
    }
    this.sync(outbox);
  }

  /**
   * Sends all that is waiting, then fetches an answer for these outboxes' listeners.
   * @param {Outbox[]} outdated
   */
  sync(...outdated) {
    for (const outbox of outdated) this.#outdated.add(outbox);
    this.#sending ??= this.#drain();
    return this.#sending;
  }

  /** Takes in the changes that other tabs have stored. */
  #collect() {
    const known = new Set([...this.outboxes.values()].flatMap((box) => box.waiting.map((one) => keyOf(box, one))));
    for (const key of Object.keys(this.#storage)) {
      const [, database, route] = KEY.exec(key) ?? [];
      const change = route && !known.has(key) && parsed(this.#storage.getItem(key));
      if (change && key.endsWith(`:${change.id}`)) this.outbox(database, route).waiting.push(change);
    }
    for (const outbox of this.outboxes.values()) outbox.waiting.sort(byAge);
  }

  async #drain() {
    await null; // gathers the changes of one key press into one request
    /** @type {Set<Outbox>} Those that wait for the next attempt, and hold up no others. */
    const failed = new Set();
    try {
      for (let next = this.#next(failed); next; next = this.#next(failed)) {
        if (!(await this.#exchange(next.outbox, next.changes))) failed.add(next.outbox);
      }
    } finally {
      this.#sending = null;
      this.dispatchEvent(new Event("settled"));
    }
  }

  /**
   * Returns the oldest changes, as far as they share an outbox; or else an outbox whose listener wants an answer.
   * @param {Set<Outbox>} failed
   */
  #next(failed) {
    this.#collect();
    const ready = [...this.outboxes.values()].filter((outbox) => !failed.has(outbox));
    const [oldest, second] = ready
      .filter((outbox) => outbox.waiting.length)
      .sort((a, b) => byAge(a.waiting[0], b.waiting[0]));
    if (oldest) {
      const until = second?.waiting[0].made ?? Infinity;
      return { outbox: oldest, changes: oldest.waiting.filter((change) => change.made <= until).slice(0, BATCH) };
    }
    const outbox = ready.find((one) => one.listener && this.#outdated.has(one));
    return outbox && { outbox, changes: [] };
  }

  /**
   * Returns whether the server answered.
   * @param {Outbox} outbox
   * @param {Change[]} changes
   */
  async #exchange(outbox, changes) {
    const { database, route, listener } = outbox;
    this.#outdated.delete(outbox);
    const asked = this.#clock();
    let answer;
    try {
      answer = await this.#post(route, { database, summaries: listener?.summaries ?? [], changes });
    } catch (error) {
      outbox.problem = /** @type {Error} */ (error).message;
      this.#outdated.add(outbox);
      outbox.listener?.failed();
      return false;
    }
    const { now, ...stored } = answer;
    if (now && this.#clock() - asked < PROMPT_MS) this.#skew = now - asked;
    outbox.problem = "";
    outbox.waiting = outbox.waiting.filter((change) => !changes.includes(change));
    for (const change of changes) {
      this.#storage.removeItem(keyOf(outbox, change));
      this.unstored.delete(change.id);
    }
    if (!listener || listener !== outbox.listener) {
      for (const [id, reason] of Object.entries(answer.refused)) this.refused.set(id, reason);
    }
    listener?.received(stored);
    return true;
  }
}

/** @type {(outbox: Outbox, change: Change) => string} */
const keyOf = (outbox, change) => `${PREFIX}${outbox.name}:${change.id}`;

/** @type {(a: Change, b: Change) => number} */
const byAge = (a, b) => a.made - b.made;

/**
 * Returns null for anything but a change, so that one damaged entry stops no others.
 * @param {string | null} text
 * @returns {Change | null}
 */
function parsed(text) {
  try {
    const change = JSON.parse(text ?? "");
    return typeof change.id === "string" && Number.isFinite(change.made) ? change : null;
  } catch {
    return null;
  }
}
