// The reader: a source beside its summaries. Streamlit calls the default export again whenever the data changes.

import { actAs, annotator } from "../sync/annotator.js";
import { connection, isRunning } from "../page/connection.js";
import { fillWindow, h, key } from "../dom.js";
import { Dragging } from "../text/dragging.js";
import { showGuidelines, showHelp } from "./help.js";
import { Labelling } from "../labelling/labelling.js";
import { newId } from "../sync/outbox.js";
import { Panes } from "./panes.js";
import { Requests } from "./requests.js";

const SAVE_WAIT_MS = 1000;
const VIEW_DELAY_MS = 300;
const ANSWER_WAIT_MS = 5000;
const MOVES = { j: "next", k: "previous", arrowright: "next", arrowleft: "previous" };

let reader; // there is one on a page, and the listeners below serve whichever it is
const dragging = new Dragging();

export default function render({ parentElement, data, setTriggerValue }) {
  actAs(data.review?.study?.annotator);
  const arriving = !reader || !parentElement.contains(reader.root) || reader.desk !== deskOf(data.review);
  if (arriving) {
    reader?.root.remove();
    reader = new Reader(data.review);
    parentElement.append(reader.root);
  }
  reader.trigger = (request) => setTriggerValue("request", request);
  reader.update(data);
  const { fresh, guidelines } = data.review?.study ?? {};
  if (arriving && fresh && guidelines) showGuidelines(reader.root, guidelines);
}

const deskOf = (review) => review && review.database + review.route;
const isConnected = () => connection.state === "up";
const isIdle = () => isConnected() && !isRunning();

const onScreen = (listener) => (event) => reader?.root.isConnected && listener(event);
addEventListener("keydown", onScreen((event) => reader.pressed(event)), { capture: true });
addEventListener("resize", onScreen(() => reader.fit()));
addEventListener("focus", onScreen(() => reader.labelling?.outbox.sync())); // another tab may have labelled meanwhile
addEventListener("pagehide", onScreen(() => reader.labelling?.inspector.flush()));
addEventListener("pointerdown", onScreen((event) => dragging.began(event)));
addEventListener("pointermove", onScreen((event) => dragging.moved(event)));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => dragging.ended());
document.addEventListener("selectionchange", () => dragging.confine());

// A picker keeps the keyboard once its list has closed, and would take the next key for the start of a search.
new MutationObserver(
  onScreen((changes) => {
    const closed = ({ target, oldValue }) => oldValue === "true" && target.matches(".st-key-toolbar [role=combobox][aria-expanded=false]:focus");
    if (changes.some(closed)) reader.root.focus({ preventScroll: true });
  }),
).observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"], attributeOldValue: true });

class Reader {
  constructor(review) {
    this.desk = deskOf(review);
    this.title = h("h1.title", { dir: "auto" });
    this.requests = new Requests((request) => this.#send(request), newId);
    this.panes = new Panes({ picked: (card) => this.labelling?.activate(card), rearranged: () => this.#keepView(), suggested: () => this.labelling?.reviews && this.labelling.draw() });
    this.root = h("div.reader", {
      tabIndex: -1,
      onclick: (event) => this.labelling?.clicked(event, dragging.selected(event)),
      onfocusin: (event) => this.labelling?.focused(event.target),
    });
    this.root.addEventListener("click", (event) => this.#stopIfLeaving(event), { capture: true });
    this.labelling = review && new Labelling(review, {
      root: this.root,
      panes: this.panes,
      named: () => this.requests.add(null),
      drawn: () => this.#drawProgress(),
    });
    const head = h("header.head", {}, this.title, review && this.#navigation(review));
    this.root.append(head, this.panes.element, this.panes.claims.view.element, this.labelling?.inspector.element ?? "");
  }

  #navigation({ types, study }) {
    this.skip = study && h("button", { onclick: () => this.#skip(), title: "Leave this paper to somebody else" }, "Skip");
    this.place = h("span.place");
    this.bar = h("progress", { ariaLabel: "Progress" });
    this.progress = h("span.faint");
    return h(
      "nav",
      {},
      h("span.progress", {}, this.progress, this.bar),
      study?.guidelines && h("button", { onclick: () => showGuidelines(this.root, study.guidelines) }, "Guidelines"),
      this.skip,
      h("button", { onclick: () => this.#go("unreviewed") }, key("N"), study ? "Done, next paper" : "Next unreviewed"),
      h(
        "span.turning",
        {},
        h("button", { onclick: () => this.#go("previous"), "data-repeats": "", ariaLabel: "Previous paper", title: "Previous paper (← or K)" }, "←"),
        this.place,
        h("button", { onclick: () => this.#go("next"), "data-repeats": "", ariaLabel: "Next paper", title: "Next paper (→ or J)" }, "→"),
      ),
      h("button", { onclick: () => showHelp(this.root, types), ariaLabel: "Keys and marks", title: "Keys and marks" }, "?"),
    );
  }

  update({ paper, key, review, view, preferred, sought, answered }) {
    const seeking = sought && sought.label !== this.sought?.label;
    Object.assign(this, { review, sought });
    this.requests.answered(answered);
    this.fit();
    this.#takeView(view, preferred);
    if (key !== this.key || seeking) this.#open(paper, seeking ? sought : null);
    this.key = key;
    this.#drawLeaving();
    if (!review) return;
    this.place.textContent = `${review.position === null ? "–" : (review.position + 1).toLocaleString()} of ${review.papers.toLocaleString()}`;
    this.#drawProgress();
    // Another tab may have given the name since this one connected.
    if (review.annotator !== annotator() && this.told !== annotator()) this.requests.add(null);
    this.told = annotator();
  }

  #open(paper, sought) {
    this.title.textContent = this.title.title = paper.title;
    if (this.review?.study) Object.assign(this.panes.arrangement, { chosen: [], last: { summary: "", reference: "" }, sideInFront: false });
    this.panes.show(paper);
    this.labelling?.open(this.panes.cards, sought);
  }

  /** Follows the address, as after Back, unless a change made here is still on its way there. */
  #takeView(view, preferred) {
    const { arrangement } = this.panes;
    const [before, now] = [this.viewTaken, JSON.stringify([view, preferred])];
    this.viewTaken = now;
    if (!view || now === before || this.viewTimer || this.requests.sent) return;
    arrangement.preferred = preferred;
    arrangement.view = view;
    if (this.key && this.panes.arrange()) this.labelling?.activate(this.panes.current);
  }

  /** Puts the arrangement in the address, at a moment when that cannot overtake another change of it. */
  #keepView() {
    clearTimeout(this.viewTimer);
    if (!this.review || this.review.study) return;
    this.viewTimer = setTimeout(() => {
      this.viewTimer = null;
      if (!this.root.isConnected) return;
      const { view } = this.panes.arrangement;
      const address = new URLSearchParams(location.search);
      if (!isIdle() || this.requests.sent) this.#keepView();
      else if (Object.keys(view).some((name) => JSON.stringify(view[name]) !== JSON.stringify(address.getAll(name)))) this.requests.add(null);
    }, VIEW_DELAY_MS);
  }

  #drawProgress() {
    const { labelling, review } = this;
    // A study counts papers, and everything else summaries.
    const skipped = Number(Boolean(review.study) && labelling.skipped);
    const [here, of] = review.study ? [Number(!labelling.owed) - skipped, 1 - skipped] : [labelling.reviewed.length, labelling.summaries.length];
    const [done, all] = [review.reviewed + here, review.total + of];
    if (this.skip) this.skip.disabled = labelling.reviewed.length === labelling.summaries.length;
    Object.assign(this.bar, { max: all || 1, value: done });
    this.progress.textContent = `${done.toLocaleString()} of ${all.toLocaleString()} ${review.study ? "papers done" : "reviewed"}`;
    if (skipped || review.study?.skipped) this.progress.append(`, ${skipped + review.study.skipped} skipped`);
    if (this.seekingUnreviewed && labelling.reviews !== this.seekingUnreviewed && labelling.reviews.loaded) {
      this.seekingUnreviewed = null;
      labelling.startOnUnreviewed();
    }
  }

  #go(where) {
    const { inspector, reviews, reviewed, summaries } = this.labelling;
    inspector.flush();
    if (where === "unreviewed") {
      if (this.requests.moving) return; // it would be judged by the paper that is leaving
      const owed = this.review.study && this.labelling.owed;
      if (owed) {
        this.labelling.activate(owed.card);
        return this.labelling.warn(owed.says);
      }
      if (!this.review.study && this.review.reviewed === this.review.total) {
        return reviewed.length < summaries.length ? this.labelling.startOnUnreviewed() : this.labelling.warn("You have reviewed every summary listed.");
      }
    }
    this.seekingUnreviewed = where === "unreviewed" && reviews;
    this.requests.add(where);
    this.#drawLeaving();
  }

  /** The server counts progress from what is stored, so it is asked to move only once this paper's changes are. */
  async #send(request) {
    const { outbox } = this.labelling;
    // A study hands out the next paper only once this one is stored as done.
    const patience = this.review.study ? [] : [new Promise((done) => setTimeout(done, SAVE_WAIT_MS))];
    if (request.go && outbox.waiting.length) await Promise.race([outbox.sync(), ...patience]);
    if (this.requests.sent !== request) return;
    this.trigger({ ...request, annotator: annotator(), view: this.panes.arrangement.view });
    // A request that was under way when the connection broke is never answered, and must not hold up those behind it.
    const watch = setInterval(() => {
      if (this.requests.sent === request && isIdle()) this.requests.answered(request.id);
      if (this.requests.sent !== request || !this.root.isConnected) clearInterval(watch);
      this.#drawLeaving();
    }, ANSWER_WAIT_MS);
  }

  #drawLeaving() {
    this.root.ariaBusy = this.requests.moving;
  }

  /** Whether the paper is about to go, so that nothing may be done to it. With no server it stays, and the move is dropped. */
  #isLeaving() {
    if (this.requests.moving && !isConnected()) {
      this.requests.abandon();
      this.requests.add(null); // in place of the move that waits for the connection
      this.seekingUnreviewed = null;
      this.#drawLeaving();
    }
    return this.requests.moving;
  }

  #stopIfLeaving(click) {
    if (!click.target.closest(".ss-turning, dialog") && this.#isLeaving()) click.stopPropagation();
  }

  #skip() {
    this.labelling.skip();
    this.#go("unreviewed");
  }

  pressed(event) {
    const dialogs = document.querySelectorAll("dialog[open], [role=dialog]");
    const busy = event.target.closest("input, textarea, select, [contenteditable]") || Array.from(dialogs).some((dialog) => dialog.checkVisibility());
    const name = event.key.toLowerCase();
    const undoing = name === "z" && !event.shiftKey;
    if (busy || event.altKey || ((event.ctrlKey || event.metaKey) && !undoing)) return;
    if (event.shiftKey && name.startsWith("arrow")) return; // it extends a selection
    const move = this.labelling && MOVES[name];
    const labelling = this.labelling && {
      ...(!this.panes.claims.isOpen && this.labelling.keys), // nothing is labelled out of sight
      n: () => this.#go("unreviewed"),
      "?": () => showHelp(this.root, this.review.types),
    };
    const action = { ...this.panes.keys, ...labelling }[name];
    if (!action && !move) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // R and C are also Streamlit's keys
    // A key that is held down turns pages as fast as they come, and does nothing else twice.
    if (move && !(event.repeat && this.requests.moving)) this.#go(move);
    else if (!move && !event.repeat && !this.#isLeaving()) action();
  }

  /** Fills the window below Streamlit's own controls. */
  fit() {
    fillWindow(this.root);
    if (this.key) this.panes.arrange();
  }
}
