// What stands under a summary: its labels, "No errors", a study's questions, or a rater's labels to settle from.

import { annotator } from "../sync/annotator.js";
import { h } from "../dom.js";
import { answerIn, QuestionControl } from "../questionnaire/questions.js";

/** `on` has clean(), rate(asked, value) and best(chosen). Buttons keep their elements, and so the keyboard's focus. */
export class Footer {
  constructor(card, choosing, on) {
    this.chips = h("span.chips");
    this.clean = h("button.clean", { onclick: on.clean, title: "Reviewed, with no errors (C)" }, "No errors");
    this.best = choosing && h("button.clean", { onclick: () => on.best(!this.review.best), title: "The best summary of this paper (V)" }, "Best");
    this.questions = (card.data.questions ?? []).map((asked) => new QuestionControl(asked, (value) => on.rate(asked, value === answerIn(this.review, asked) ? null : value)));
    card.footer.replaceChildren(h("span.verdict", {}, this.chips, this.best, this.clean), ...this.questions.map((one) => one.element));
  }

  draw(review, chips, everyones) {
    this.review = review;
    const others = everyones.filter((one) => one.clean && one.summary === review.summary && one.annotator !== annotator());
    const skipped = review.skip && !review.verdict ? [h("span.faint", {}, "Skipped")] : [];
    this.chips.replaceChildren(...skipped, ...chips, ...others.map((one) => h("span.chip.good.foreign", {}, `No errors: ${one.annotator}`)));
    this.clean.ariaPressed = review.verdict === "clean";
    this.clean.hidden = review.verdict === "errors";
    if (this.best) this.best.ariaPressed = review.best;
    for (const control of this.questions) control.draw(answerIn(review, control.asked));
  }
}

export const lookOf = (label, error) => [error ? "error" : "good", label.severity === "major" && "major"].filter(Boolean);

/** A rater's view, which cannot be changed. */
export function drawFixed(card, seek, adopt) {
  const { fixed, done, said } = card.data;
  const chip = (label) =>
    h(["button.chip", ...lookOf(label, label.error)].join("."), { onclick: () => seek(label), title: `“${label.quote}” ${label.note}` }, label.type);
  const clean = !fixed.some((label) => label.error) && h("span.chip.good", {}, done ? "No errors" : "Not finished");
  const take = done && h("button.clean", { onclick: () => adopt(fixed), title: "Copy this rater's verdict to the settled one" }, "Take these");
  card.footer.replaceChildren(h("span.verdict", {}, h("span.chips", {}, clean, fixed.map(chip)), take), said ? h("span.said", {}, said) : "");
}
