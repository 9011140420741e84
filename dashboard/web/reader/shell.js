// The reader: one list of papers, whichever it is. It owns the address, the moves and the keys.
//
// A page is a paper or a message. The server decides which, and what may be done there.

import { identity, inTheBar, only, VIEW, write } from "../address.js";
import { ABOVE_DIALOGS, fillWindow, h, keyOf } from "../dom.js";
import { Questionnaire } from "../questionnaire/questionnaire.js";
import { actAs, annotator } from "../sync/annotator.js";
import { Outbox } from "../sync/outbox.js";
import { Reviews } from "../sync/reviews.js";
import { server } from "../sync/server.js";
import { Header, Standing } from "./bars.js";
import { showGuidelines } from "./help.js";
import { messageView } from "./message.js";
import { Reading } from "./reading.js";
import { workOn } from "./work.js";

/** @import {ServerError} from "../sync/server.js" */

const RETRY_MS = 2000;
const DRAWN_MS = 30; // a server on the same machine would compete with the drawing of the paper
const HELD_MS = 120; // between the turns of a key that is held down; browsers limit how often an address changes

export class Shell {
  /** @type {Api.Page} */
  page = { address: {} };
  /** @type {Reading | Questionnaire | undefined} It outlasts its papers, and is hidden behind a message. */
  body;
  /** @type {Reviews | undefined} Those of the paper on screen, where it can be labelled. */
  reviews;
  /** @type {any} */
  outbox;
  #moves = Promise.resolve();
  #moving = 0; // how many are under way or waiting
  #version = 0; // rises with each request whose answer makes earlier ones worthless
  #stale = false; // the page on screen was fetched before the latest changes were stored
  #timer = 0;
  #turnedAt = 0;
  #isAction = true;
  /** @type {Map<string | undefined, Api.Page["stored"]>} The labels of each paper as it was left, by its id. */
  #left = new Map();
  #closed = new AbortController();
  #path = location.pathname;

  /**
   * @param {HTMLElement} parent
   * @param {import("./pages.js").Pages} pages
   * @param {Api.Address} fixed The part of the address that names the list.
   * @param {Api.Address} address
   */
  constructor(parent, pages, fixed, address) {
    this.fixed = fixed;
    this.address = { ...address, ...fixed };
    this.pages = pages;
    this.header = new Header(this);
    this.standing = new Standing(this);
    this.message = h("div.message", { hidden: true });
    this.root = h("div.reader", { tabIndex: -1 }, this.header.elements, this.message, this.standing.element);
    parent.append(this.root);

    const { signal } = this.#closed;
    /** @type {(name: string, listener: (event: any) => void, capture?: boolean) => void} */
    const on = (name, listener, capture) =>
      addEventListener(name, (event) => this.root.isConnected && listener(event), { signal, capture });
    on("keydown", (event) => this.#pressed(event), true);
    on("click", (event) => this.#stopIfLeaving(event), true);
    on("resize", () => this.#fit());
    on("focus", () => this.outbox?.sync()); // another tab may have labelled meanwhile
    on("pagehide", () => this.body?.flush());
    on("popstate", () => this.#retrace());
    const changed = () => {
      if (server.problem) return;
      this.pages.clear();
      this.refresh();
    };
    server.addEventListener("changed", changed, { signal });
    this.#fit();
    this.#enqueue(() => this.#load(this.address, false));
  }

  close() {
    this.body?.flush();
    this.#closed.abort();
    this.#version++;
    if (this.reviews && this.outbox.listener === this.reviews.listener) this.outbox.listener = null;
    this.root.remove();
  }

  /** What is done and still owed on the paper on screen. */
  get work() {
    return workOn(this.page, this.reviews);
  }

  /** @param {Api.Address} change */
  go(change) {
    this.#enqueue(() => this.#load({ ...this.address, ...change }, true));
  }

  /** @param {"next" | "previous"} name It starts from where the moves before it have led. */
  move(name) {
    this.#enqueue(async () => {
      const { moves, paper, terms } = this.page;
      if (!moves?.[name] || !(await this.#load({ ...this.address, ...moves[name] }, true))) return;
      const stays = terms?.invited && this.page.paper?.id === paper?.id;
      if (stays) this.warn(`The next paper comes once this one is done or skipped. ${this.work.owed?.says ?? ""}`);
    });
  }

  /** Goes to what is still to do: on this paper where it must be finished whole, and else on another. */
  onward() {
    this.body?.flush();
    const { page, work } = this;
    if (this.#moving || !page.moves) return;
    if (page.terms?.whole && work.owed) return this.body?.attend(work.owed);
    this.#enqueue(async () => {
      await this.outbox.sync(); // the server goes by what is stored
      if (this.outbox.waiting.length && !this.outbox.preview) return;
      if (!(await this.#load({ ...this.address, ...page.moves?.onward }, true))) return;
      const stays = this.page.paper?.id === page.paper?.id;
      const { owed } = this.work;
      if (owed && (stays || !this.page.terms?.whole)) this.#unasked(() => this.body?.attend(owed, false));
      else if (stays) this.warn("Nothing is left to do in this list.");
    });
  }

  skip() {
    this.reviews?.skip(annotator(), this.work.unjudged);
    this.onward();
  }

  /** Fetches the page again, and merges what is new into what is on screen. */
  async refresh() {
    this.#stale = this.#moving > 0; // it is then done after the moves
    if (this.#stale || this.#closed.signal.aborted) return;
    const version = ++this.#version;
    try {
      const page = await this.pages.fetch(this.address, this.page);
      if (version !== this.#version) return;
      const open = this.page.paper;
      if (!open || page.message?.closed) this.#show(page, this.address, false);
      else if (page.paper?.id === open.id) this.#show(withTextsOf(open, page), this.address, false);
    } catch (error) {
      if (version === this.#version) this.#failed(/** @type {ServerError} */ (error), false);
    }
  }

  /** Puts the arrangement in the address. @param {Api.Address} view */
  keepView(view) {
    this.#setAddress({ ...this.address, ...view }, this.#isAction);
  }

  /** @param {string} warning It stands until the next thing is done. */
  warn(warning) {
    this.standing.warning = warning;
    this.draw();
  }

  draw() {
    if (this.page.paper) this.body?.draw();
    this.header.draw();
    this.standing.draw();
  }

  /** @param {() => Promise<unknown>} move */
  #enqueue(move) {
    this.body?.flush();
    this.root.ariaBusy = ++this.#moving > 0;
    this.#moves = this.#moves
      .then(move)
      .catch(reportError)
      .then(() => {
        this.root.ariaBusy = --this.#moving > 0;
        setTimeout(() => this.#moving || this.#lookAhead(), DRAWN_MS);
      });
  }

  /**
   * Returns whether the page came. If it does not, the one on screen stays.
   * @param {Api.Address} address
   * @param {boolean} isAction
   */
  async #load(address, isAction) {
    const version = ++this.#version;
    try {
      const kept = await this.pages.kept(address);
      if (!kept && this.page.terms?.invited) await this.outbox.sync(); // a paper is handed out once the last is done
      this.#stale ||= Boolean(kept || this.outbox?.waiting.length);
      const page = kept
        ? { ...kept, stored: this.#left.get(kept.paper?.id) ?? kept.stored }
        : await this.pages.fetch(address);
      if (version !== this.#version) return false;
      this.standing.warning = "";
      this.#show(page, address, isAction, true);
      return true;
    } catch (error) {
      if (version === this.#version) this.#failed(/** @type {ServerError} */ (error), true);
      return false;
    }
  }

  /** Fetches one page at a time, the likeliest first, since the server would share its time among them. */
  async #lookAhead() {
    const { page, address } = this;
    const isOpen = () => this.page.paper?.id === page.paper?.id && !this.#moving && !this.#closed.signal.aborted;
    this.outbox?.sync().then(() => isOpen() && this.#stale && this.refresh());
    if (!this.outbox && (this.#stale || page.pending)) this.refresh();
    for (const change of page.ahead ?? []) if (isOpen()) await this.pages.keep({ ...address, ...change });
  }

  /** @param {string} text Takes the place of a queue that is no longer this browser's. */
  shutOut(text) {
    this.#version++;
    this.pages.clear();
    this.#show({ address: {}, message: { text } }, this.address, false);
  }

  /** @param {ServerError} error @param {boolean} asked Whether the person asked for the page. */
  #failed({ message, refused }, asked) {
    if (refused && this.page.terms?.invited) return this.shutOut(message);
    if (!this.page.paper && (asked || !this.page.message))
      this.#show({ ...this.page, address: {}, message: { text: message } }, this.address, false);
    else if (asked) this.warn(`${message} This paper stays open.`);
    if (asked) this.header.toolbar.draw(this.page, true);
    if (!refused && (!this.page.paper || this.page.pending)) this.#later();
  }

  #later() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.refresh(), RETRY_MS);
  }

  /**
   * @param {Api.Page} page
   * @param {Api.Address} asked
   * @param {boolean} isAction
   * @param {boolean} [moved] Whether it comes of a move, and so decides the arrangement.
   */
  #show(page, asked, isAction, moved = false) {
    const { paper, terms, message } = page;
    const before = this.page;
    const turned = paper?.id !== before.paper?.id;
    this.body?.flush();
    const { labels = [], dismissed = [], reviews } = this.reviews?.now ?? {};
    if (reviews) this.#left.set(before.paper?.id, { labels: [...labels, ...dismissed], reviews });
    this.page = page;
    this.#setAddress({ ...asked, ...page.address }, isAction);
    if (paper && !page.pending) this.pages.keep(this.address, page);
    actAs(terms?.annotator);
    if (turned || !paper) this.#label(paper, terms);
    else this.reviews?.show(summariesOf(paper));
    // Streamlit opens a dialog when it loses the server, which must not take the keyboard from somebody who labels.
    for (const name of Object.keys(ABOVE_DIALOGS)) this.root.toggleAttribute(name, Boolean(terms));

    this.message.hidden = !message;
    if (message && JSON.stringify(message) !== JSON.stringify(before.message)) {
      this.message.replaceChildren(...messageView(message, (change) => this.go(change)));
    }
    if (paper && !this.body) {
      this.body = terms && !terms.types.length ? new Questionnaire(this) : new Reading(this);
      this.message.after(this.body.element);
      this.standing.element.prepend(this.body.tools);
      if (page.fresh && terms?.guidelines) showGuidelines(this.root, terms.guidelines);
    }
    if (this.body) this.body.element.hidden = this.body.tools.hidden = !paper;
    this.header.turn();
    const view = turned || moved ? only(this.address, VIEW) : undefined;
    if (paper) this.#unasked(() => this.body?.show(paper, turned, view));
    const { sought } = page;
    if (sought && view && (turned || sought.label !== before.sought?.label))
      this.#unasked(() => {
        this.draw();
        this.body?.seek(sought);
      });
    this.draw();
    if (page.pending && !moved) this.refresh();
  }

  /** Starts on a paper's labels. @param {Api.Paper} [paper] @param {Api.Terms} [terms] */
  #label(paper, terms) {
    if (this.outbox) this.outbox.listener = null;
    if (terms) this.outbox ??= Outbox.of(terms.database, terms.route);
    const changed = () => {
      // A queue that cannot be saved may have been closed.
      if (terms?.invited && this.outbox.problem) this.refresh();
      this.draw();
    };
    this.reviews =
      paper && terms && new Reviews(this.outbox, summariesOf(paper), terms.types, this.page.stored, changed);
  }

  /** @param {() => void} act Whatever it does to the address is no entry in the history. */
  #unasked(act) {
    const was = this.#isAction;
    this.#isAction = false;
    act();
    this.#isAction = was;
  }

  /** @param {Api.Address} address @param {boolean} isAction */
  #setAddress(address, isAction) {
    this.address = address;
    const now = inTheBar();
    const same = (/** @type {string} */ name) => !now[name] || String(now[name]) === String(this.fixed[name]);
    if (location.pathname !== this.#path || !Object.keys(this.fixed).every(same)) return; // Streamlit is leaving
    write(address, isAction);
  }

  /** Follows Back and Forward, as long as they stay in this list. */
  #retrace() {
    const address = inTheBar();
    this.#version++;
    const here = identity(only(address, Object.keys(this.fixed))) === identity(this.fixed);
    if (here && location.pathname === this.#path) this.#enqueue(() => this.#load(address, false));
  }

  #fit() {
    fillWindow(this.root);
    if (this.page.paper) this.body?.fit();
  }

  /** @param {MouseEvent} click Nothing may be done to a paper that is about to go. */
  #stopIfLeaving(click) {
    const target = /** @type {Element} */ (click.target);
    if (this.#moving && this.root.contains(target) && !target.closest(".ss-turning, .ss-toolbar, dialog"))
      click.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const name = keyOf(event);
    if (!name || !this.page.paper) return;
    const own = this.body?.keys[name];
    const move = !own && this.page.moves && MOVES[name];
    const action = own ?? (this.page.moves && { n: () => this.onward(), "?": () => this.header.help() }[name]);
    if (!action && !move) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // R and C are also Streamlit's keys
    // A key that is held down turns pages, and does nothing else twice.
    if (move && !(event.repeat && (this.#moving || event.timeStamp < this.#turnedAt + HELD_MS))) {
      this.#turnedAt = event.timeStamp;
      this.move(move);
    } else if (action && !event.repeat) {
      if (!this.#moving) action();
      else this.#moves.then(() => this.warn(`${name.toUpperCase()} came while the page was turning, and did nothing.`));
    }
  }
}

/** @type {Record<string, "next" | "previous">} */
const MOVES = { j: "next", k: "previous", arrowright: "next", arrowleft: "previous" };

/** @param {Api.Paper} paper */
const summariesOf = (paper) => paper.cards.flatMap((card) => card.summary ?? []);

/**
 * A text that is on screen stays until the next move, even if a newer run has taken its place.
 * @param {Api.Paper} open
 * @param {Api.Page} page
 */
function withTextsOf(open, page) {
  const cards = (page.paper?.cards ?? []).map(
    (card) => open.cards.find((old) => old.name === card.name && old.text && old.key !== card.key) ?? card,
  );
  return { ...page, paper: page.paper && { ...page.paper, cards } };
}
