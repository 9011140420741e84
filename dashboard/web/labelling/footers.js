// What stands under a summary: a study's questions, its labels and "No errors"; or a rater's verdict to settle from.

import { h } from "../dom.js";
import { answerIn, QuestionControl } from "../questionnaire/questions.js";
import { annotator } from "../sync/annotator.js";
import { isOwn, isSuggestion } from "./findings.js";

/** Its buttons keep their elements, and so the keyboard's focus and a click that has begun. */
export class Footer {
  #drawn = "";

  /**
   * @param {import("../reader/card.js").Card} card
   * @param {import("./labelling.js").Labelling} labelling
   */
  constructor(card, labelling) {
    this.card = card;
    this.labelling = labelling;
    const { summary, rater } = card.data;
    const { shell, reviews } = labelling;
    const { paper, terms } = shell.page;
    const own = () => reviews.of(annotator(), summary);
    this.chips = h("span.chips");
    this.clean = rater
      ? rater.done &&
        h(
          "button.clean",
          { onclick: () => labelling.adopt(card), title: "Copy this rater's labels and answers" },
          "Take these",
        )
      : h(
          "button.clean",
          { onclick: () => labelling.toggleClean(card), title: "Reviewed, with no errors (C)" },
          "No errors",
        );
    const choose = () => reviews.setBest(annotator(), summary, !own().best);
    const choosing = terms?.best && reviews.summaries.length > 1;
    this.best = choosing
      ? h("button.clean", { onclick: choose, title: "The best summary of this paper (V)" }, "Best")
      : undefined;
    this.controls = (paper?.questions.filter((one) => one.summary === summary) ?? []).map((asked) => {
      const give = (/** @type {Api.Value | null} */ value) =>
        shell.standing.named(() =>
          reviews.rate(annotator(), summary, asked, value === answerIn(own(), asked) ? null : value),
        );
      return new QuestionControl(asked, give);
    });
    card.questions.replaceChildren(...this.controls.map((one) => one.element));
    card.footer.replaceChildren(
      h("span.verdict", {}, this.chips, this.best, this.clean),
      rater?.said ? h("span.said", {}, rater.said) : "",
    );
  }

  /** @param {import("./findings.js").Found[]} found Those listed under this card. */
  draw(found) {
    const { card } = this;
    const { summary, rater } = card.data;
    const { reviews, findings, panes } = this.labelling;
    const labels = found.filter((one) => one.maker.kind === "person");
    const errors = labels.filter((one) => (rater || isOwn(one)) && reviews.isError(one)).length;
    const review = rater
      ? { verdict: errors ? "errors" : rater.done ? "clean" : null }
      : reviews.of(annotator(), summary);
    card.drawStanding(review, errors);
    if (!rater) Object.assign(this.clean, { ariaPressed: review.verdict === "clean", hidden: errors > 0 });
    if (this.best) this.best.ariaPressed = review.best;
    for (const control of this.controls) control.draw(answerIn(review, control.asked));

    const chips = labels.map((one) => ({ id: one.id, type: one.type, ...findings.lookOf(one) }));
    const suggested = found.filter(isSuggestion).length;
    const others = reviews.now.reviews.filter(
      (/** @type {any} */ one) => one.clean && one.summary === summary && one.annotator !== annotator(),
    );
    const plain = others.map((/** @type {any} */ one) => `No errors: ${one.annotator}`);
    if (rater && !errors) plain.push(rater.done ? "No errors" : "Not finished");
    const skipped = review.skip && !review.verdict;
    if (this.#drawn === JSON.stringify([chips, suggested, plain, skipped])) return;
    this.#drawn = JSON.stringify([chips, suggested, plain, skipped]);
    const step = () => {
      panes.open(card);
      findings.step(isSuggestion);
    };
    this.chips.replaceChildren(
      skipped ? h("span.faint", {}, "Skipped") : "",
      ...chips.map(({ id, type, look, title }) =>
        h(
          ["button.chip", ...look].join("."),
          { onclick: () => findings.seek(findings.all.find((one) => one.id === id)), title },
          type,
        ),
      ),
      suggested
        ? h(
            "button.chip.suggested",
            { onclick: step, title: "Go to the next suggestion (G)" },
            `${suggested} suggested`,
          )
        : "",
      ...plain.map((/** @type {string} */ says) => h(rater ? "span.chip.good" : "span.chip.good.foreign", {}, says)),
    );
  }
}
