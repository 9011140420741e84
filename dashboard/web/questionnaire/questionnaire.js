// Asks a study's questions one at a time, beside the paper. For a sentence that is claim checking: its evidence is shown,
// and one key answers and moves on. Streamlit calls the default export again whenever the data changes.

import { fillWindow, h, key } from "../dom.js";
import { connection, isRunning } from "../page/connection.js";
import { showGuidelines } from "../reader/help.js";
import { actAs, annotator, askName } from "../sync/annotator.js";
import { Outbox } from "../sync/outbox.js";
import { Reviews } from "../sync/reviews.js";
import { SearchablePaper } from "../text/paper_search.js";
import { answerIn, QuestionControl, sameSubject } from "./questions.js";
import { stepView } from "./step.js";

/**
 * @typedef {import("./step.js").Step} Step
 * @typedef {{title: string, source: import("../text/paper_search.js").Text, references: string[], summaries: number[],
 *   steps: Step[]}} Paper
 * @typedef {{annotator: string, guidelines: string, fresh: boolean, skipped: number}} Study
 * @typedef {{database: string, route: string, position: number, reviewed: number, total: number,
 *   study: Study | null}} Review
 * @typedef {{key: string, paper: Paper, review: Review}} Data
 */

const ANSWER_WAIT_MS = 5000;

/** @type {Questionnaire | undefined} There is one on a page, and the listeners below serve whichever it is. */
let current;

/** @param {{parentElement: HTMLElement, data: Data, setTriggerValue: (name: string, value: unknown) => void}} component */
export default function render({ parentElement, data, setTriggerValue }) {
  const { study } = data.review;
  actAs(study?.annotator);
  if (!current || !parentElement.contains(current.root) || current.key !== data.key) {
    current?.root.remove();
    current = new Questionnaire(data);
    parentElement.append(current.root);
    if (study?.fresh && study.guidelines) showGuidelines(current.root, study.guidelines);
  }
  current.ask = (go) => setTriggerValue("request", { go, annotator: annotator() });
  current.update(data.review);
}

const onScreen = () => (current?.root.isConnected ? current : undefined);
addEventListener("keydown", (event) => onScreen()?.pressed(event), { capture: true });
addEventListener("resize", () => onScreen()?.fit());
addEventListener("focus", () => onScreen()?.outbox.sync()); // another tab may have answered meanwhile

class Questionnaire {
  /** @type {(go: string) => void} Asks the page for another paper. */
  ask = () => {};
  #place = -1; // no step is shown until the stored answers have come
  /** @type {QuestionControl | null} */
  #control = null;
  /** @type {{to: string, asked: boolean} | null} The way out of this paper, which waits until its answers are stored. */
  #leaving = null;
  #warning = "";

  /** @param {Data} data */
  constructor({ key: identity, paper, review }) {
    this.key = identity;
    this.steps = paper.steps;
    this.summaries = paper.summaries;
    this.references = paper.references;
    this.review = review;
    this.paper = new SearchablePaper(paper.source);
    this.stage = h("div.stage");
    this.dots = this.steps.map((_, place) => h("button", { onclick: () => this.#show(place), tabIndex: -1 }));
    this.progress = h("span.faint");
    this.bar = /** @type {HTMLProgressElement} */ (h("progress", { ariaLabel: "Progress" }));
    this.says = h("span.says", { role: "alert" });
    this.saved = h("span.saved", { role: "status" });
    const { study } = review;
    /** @type {(onclick: () => void, title: string, ...content: unknown[]) => HTMLElement} */
    const button = (onclick, title, ...content) => h("button", { onclick, title }, ...content);
    /** @type {(by: number, ariaLabel: string, arrow: string) => HTMLElement} */
    const arrow = (by, ariaLabel, arrow) =>
      h("button", { onclick: () => this.#move(by), ariaLabel, "data-repeats": "" }, arrow);
    this.skip = study && button(() => this.#skip(), "Leave this paper to somebody else", "Skip");
    const navigation = h(
      "nav",
      {},
      h("span.progress", {}, this.progress, this.bar),
      study?.guidelines && button(() => showGuidelines(this.root, study.guidelines), "Read them again", "Guidelines"),
      this.skip,
      button(() => this.#next(), "The next that is not answered", key("G"), "Next open"),
    );
    const tools = h(
      "footer.controls",
      {},
      arrow(-1, "Previous question", "←"),
      arrow(1, "Next question", "→"),
      button(() => this.#undo(), "Take back the last answer", key("Z"), "Undo"),
      h("span.dots", { ariaHidden: true }, this.dots),
      this.says,
      this.saved,
    );
    const head = h(
      "header.heading-row",
      {},
      h("h1.title", { dir: "auto", title: paper.title }, paper.title),
      navigation,
    );
    this.root = h("div.reader.questionnaire", {}, head, h("div.halves", {}, this.stage, this.paper.element), tools);
    this.outbox = Outbox.of(review.database, review.route);
    this.reviews = new Reviews(this.outbox, this.summaries, [], () => this.#draw());
  }

  /** @param {Review} review */
  update(review) {
    this.review = review;
    this.#draw();
    this.fit();
  }

  /** Fills the window below Streamlit's own controls. */
  fit() {
    fillWindow(this.root);
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
    const name = event.key.toLowerCase();
    const combined = event.altKey || ((event.ctrlKey || event.metaKey) && name !== "z");
    const dialogs = Array.from(document.querySelectorAll("dialog[open], [role=dialog]"));
    if (typing || combined || dialogs.some((dialog) => dialog.checkVisibility())) return;
    const option = this.steps[this.#place]?.options.find((one) => one.key === name);
    /** @type {Record<string, () => void>} */
    const actions = {
      j: () => this.#move(1),
      k: () => this.#move(-1),
      arrowright: () => this.#move(1),
      arrowleft: () => this.#move(-1),
      g: () => this.#next(),
      z: () => this.#undo(),
      "/": () => this.paper.field.select(),
    };
    const action = option ? () => this.#answer(option.value) : actions[name];
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) action(); // a key that is held down would answer questions unread
  }

  get #own() {
    const { now } = this.reviews;
    return new Map(this.summaries.map((summary) => [summary, this.reviews.of(annotator(), summary, now)]));
  }

  get #answers() {
    const own = this.#own;
    return this.steps.map((step) => answerIn(own.get(step.summary), step));
  }

  get #skipped() {
    return [...this.#own.values()].some((review) => review.skip);
  }

  /** @param {import("./questions.js").Value} value */
  #answer(value) {
    if (this.#leaving) return;
    if (!annotator()) return askName(this.root, () => this.#answer(value));
    const revising = this.#answers[this.#place] !== null;
    this.#warning = "";
    const step = this.steps[this.#place];
    this.reviews.rate(annotator(), step.summary, step, value);
    if (value === null) return;
    if (revising) this.#move(1);
    else this.#next();
  }

  /** Goes to the next question with no answer, or else on to the next paper. */
  #next() {
    if (!this.reviews.loaded) return;
    const open = this.#answers.flatMap((answer, place) => (answer === null ? [place] : []));
    if (open.length) this.#show(open.find((place) => place > this.#place) ?? open[0]);
    else this.#leave("unreviewed");
  }

  /** @param {number} by */
  #move(by) {
    if (this.#leaving && !this.#leaving.asked && by < 0) return this.#show(this.#place);
    const place = this.#place + by;
    if (place in this.steps) this.#show(place);
    else if (place < 0) this.review.position > 0 && this.#leave("previous");
    else if (this.review.study && this.#answers.includes(null) && !this.#skipped) this.#next();
    else this.#leave("next");
  }

  #undo() {
    if (this.#leaving?.asked) return;
    this.#leaving = null;
    const [last] = this.reviews.undo(annotator()) ?? [];
    this.#warning = last ? "" : "Nothing to undo on this paper. ← goes back to the last one.";
    const place = this.steps.findIndex((step) => step.summary === last?.summary && sameSubject(step, last));
    this.#show(place < 0 ? this.#place : place);
  }

  #skip() {
    if (this.#leaving || this.#place < 0) return;
    this.reviews.skip(annotator(), this.summaries);
    this.#leave("unreviewed");
  }

  /** @param {string} to */
  #leave(to) {
    this.#leaving ??= { to, asked: false };
    this.#draw();
  }

  /** @param {number} place */
  #show(place) {
    if (this.#leaving?.asked || !(place in this.steps)) return;
    const step = this.steps[place];
    this.#place = place;
    this.#leaving = null;
    this.#control = new QuestionControl(step, (value) => this.#answer(value), true);
    this.stage.replaceChildren(
      ...stepView(step, `${place + 1} of ${this.steps.length}`, this.#control, this.paper, this.references),
    );
    this.stage.scrollTop = 0;
    this.root.scrollIntoView({ block: "start" }); // on a phone the page itself scrolls
    this.paper.markEvidence(step.evidence ?? []);
    this.#control.field?.focus();
    this.#draw();
  }

  #draw() {
    const answers = this.#answers;
    if (this.#place < 0 && this.reviews.loaded && this.steps.length) {
      return this.#show(answers.includes(null) ? answers.indexOf(null) : this.steps.length - 1);
    }
    this.#control?.draw(answers[this.#place]);
    this.dots.forEach((dot, place) => {
      dot.classList.toggle("ss-answered", answers[place] !== null);
      dot.ariaCurrent = String(place === this.#place);
    });
    this.#drawProgress(!answers.includes(null));
    this.#drawStatus();
    // The page counts progress from what is stored, so it is asked for another paper only once this one's answers are.
    if (this.#leaving && !this.#leaving.asked && (!this.review.route || !this.outbox.waiting.length)) {
      this.#leaving.asked = true;
      this.ask(this.#leaving.to);
      this.#awaitPage();
    }
    this.stage.inert = Boolean(this.#leaving);
  }

  /** A request that was under way when the connection broke is never answered, so the paper is given back. */
  #awaitPage() {
    setTimeout(() => {
      if (!this.root.isConnected) return;
      if (connection.state !== "up" || isRunning()) return this.#awaitPage();
      this.#leaving = null;
      this.#draw();
    }, ANSWER_WAIT_MS);
  }

  /** @param {boolean} complete */
  #drawProgress(complete) {
    const { reviewed, total, study } = this.review;
    const skippedHere = Number(!complete && this.#skipped);
    const [done, all] = [reviewed + Number(complete), total + 1 - skippedHere];
    const skipped = (study?.skipped ?? 0) + skippedHere;
    Object.assign(this.bar, { max: all || 1, value: done });
    this.progress.textContent = `${done} of ${all} ${study ? "papers done" : "answered"}${skipped ? `, ${skipped} skipped` : ""}`;
    if (this.skip) this.skip.toggleAttribute("disabled", complete);
  }

  #drawStatus() {
    const { waiting, problem } = this.outbox;
    const { refusal, loaded } = this.reviews;
    const status = () => {
      if (!this.review.route) return ["saving", "Preview"];
      if (problem) return ["failed", waiting.length ? `Not saved (${waiting.length})` : "No connection"];
      if (refusal) return ["failed", "Not saved"];
      if (waiting.length) return ["saving", "Saving…"];
      return loaded ? ["saved", "✓ Saved"] : ["saving", "Loading…"];
    };
    [this.saved.dataset.state, this.saved.textContent] = status();
    const kept =
      problem && waiting.length && `${problem} Your answers are kept in this browser until they can be sent.`;
    const nothing = !this.steps.length && "There is nothing to ask about this paper.";
    this.says.textContent = kept || refusal || this.#warning || nothing || "";
  }
}
