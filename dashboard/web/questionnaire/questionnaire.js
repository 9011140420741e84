// Asks a study's questions one at a time, beside the paper: the reader's body where no errors are marked.
// For a sentence that is claim checking: its evidence is shown, and one key answers and moves on.

import { h } from "../dom.js";
import { annotator } from "../sync/annotator.js";
import { SearchablePaper } from "../text/paper_search.js";
import { answerIn, QuestionControl, sameSubject } from "./questions.js";
import { stepView } from "./step.js";

export class Questionnaire {
  typing = false;
  #place = -1;
  /** @type {QuestionControl | undefined} */
  #control;
  /** @type {Api.Paper} */
  #paper = /** @type {any} */ (null); // until the first is shown
  /** @type {SearchablePaper} */
  #source = /** @type {any} */ (null);

  /** @param {import("../reader/shell.js").Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.stage = h("div.stage", { onscroll: () => this.fit() });
    this.element = h("div.halves");
    this.dots = h("span.dots", { ariaHidden: true });
    /** @type {(by: number, ariaLabel: string, sign: string) => HTMLElement} */
    const arrow = (by, ariaLabel, sign) =>
      h("button", { onclick: () => this.#move(by), ariaLabel, "data-repeats": "" }, sign);
    this.tools = h("span.controls", {}, arrow(-1, "Previous question", "←"), arrow(1, "Next question", "→"), this.dots);
    shell.root.classList.add("ss-questionnaire");
  }

  /** @param {Api.Paper} paper @param {boolean} turned */
  show(paper, turned) {
    if (!turned) return;
    this.#paper = paper;
    this.#place = -1;
    this.#source = new SearchablePaper(paper.source);
    this.stage.replaceChildren();
    this.element.replaceChildren(this.stage, this.#source.element);
    this.dots.replaceChildren(
      ...paper.questions.map((_, place) => h("button", { onclick: () => this.#ask(place), tabIndex: -1 })),
    );
    const open = this.#answers.indexOf(null);
    this.#ask(open < 0 ? paper.questions.length - 1 : open);
  }

  get keys() {
    const [next, previous] = [() => this.#move(1), () => this.#move(-1)];
    const options = this.#paper.questions[this.#place]?.options ?? [];
    return /** @type {Record<string, (() => void) | undefined>} */ ({
      ...{ j: next, arrowright: next, k: previous, arrowleft: previous },
      g: () => this.shell.onward(),
      n: () => {}, // it is the answer "no" of the next question, and must not leave the paper
      z: () => this.undo(),
      "/": () => this.#source.field.select(),
      ...Object.fromEntries(options.map(({ key, value }) => [key, () => this.#answer(value)])),
    });
  }

  get hint() {
    return this.#paper.questions.length ? "" : "There is nothing to ask about this paper.";
  }

  get #answers() {
    const { reviews } = this.shell;
    const now = reviews?.now;
    return this.#paper.questions.map((asked) => answerIn(reviews?.of(annotator(), asked.summary, now), asked));
  }

  draw() {
    const answers = this.#answers;
    this.#control?.draw(answers[this.#place] ?? null);
    [...this.dots.children].forEach((dot, place) => {
      dot.classList.toggle("ss-answered", answers[place] !== null);
      dot.ariaCurrent = String(place === this.#place);
    });
  }

  /** Goes to the next question with no answer. */
  attend() {
    const open = this.#answers.flatMap((answer, place) => (answer === null ? [place] : []));
    this.#ask(open.find((place) => place > this.#place) ?? open[0]);
  }

  undo() {
    const [last] = this.shell.reviews?.undo(annotator()) ?? [];
    this.#ask(this.#paper.questions.findIndex((asked) => asked.summary === last?.summary && sameSubject(asked, last)));
    this.shell.warn(last ? "" : "Nothing to undo on this paper. ← goes back to the last one.");
  }

  /** Says so if a text goes on under the answers. */
  fit() {
    const { scrollTop, clientHeight, scrollHeight } = this.stage;
    this.stage.classList.toggle("ss-goes-on", scrollTop + clientHeight < scrollHeight - 6);
  }

  flush() {} // an answer is never half given

  seek() {} // and it has no span

  /** @param {Api.Value | null} value */
  #answer(value) {
    this.shell.standing.named(() => {
      const asked = this.#paper.questions[this.#place];
      const revising = this.#answers[this.#place] !== null;
      this.shell.standing.warning = "";
      this.shell.reviews?.rate(annotator(), asked.summary, asked, value);
      if (value === null) return;
      if (revising) this.#move(1);
      else if (this.#answers.includes(null)) this.attend();
      else this.shell.onward();
    });
  }

  /** @param {number} by */
  #move(by) {
    const { shell } = this;
    if (this.#place + by in this.#paper.questions) this.#ask(this.#place + by);
    else if (by > 0 && shell.page.terms?.annotator && shell.work.owed) this.attend();
    else shell.move(by > 0 ? "next" : "previous");
  }

  /** @param {number} place */
  #ask(place) {
    const asked = this.#paper.questions[place];
    if (!asked) return;
    this.#place = place;
    this.#control = new QuestionControl(asked, (value) => this.#answer(value), true);
    this.stage.replaceChildren(...stepView(this.#paper, place, this.#control, this.#source));
    this.stage.scrollTop = 0;
    this.shell.root.scrollIntoView({ block: "start" }); // on a phone the page itself scrolls
    this.#source.markEvidence(asked.evidence ?? []);
    this.#control.field?.focus();
    this.fit();
    this.draw();
  }
}
