// A study's questions: where a review keeps their answers, and the control that gives one.

import { h, key } from "../dom.js";

/**
 * @typedef {Api.Value | null} Value
 * @typedef {Api.Subject} Subject
 * @typedef {Api.Asked} Asked
 * @typedef {{ratings: Record<string, Value>, answers: (Omit<Subject, "summary"> & {value: Value})[]}} Answered
 */

/** @param {Omit<Subject, "summary">} subject */
const isRating = ({ sentence, other }) => (sentence ?? other ?? null) === null;

/** @type {(a: Omit<Subject, "summary">, b: Omit<Subject, "summary">) => boolean} */
export const sameSubject = (a, b) =>
  a.question === b.question && (a.sentence ?? null) === (b.sentence ?? null) && (a.other ?? null) === (b.other ?? null);

/**
 * Returns the review's answer, or null. "No" and 0 are answers.
 * @param {Answered} review
 * @param {Subject} subject
 * @returns {Value}
 */
export function answerIn(review, subject) {
  if (isRating(subject))
    return Object.hasOwn(review.ratings, subject.question) ? review.ratings[subject.question] : null;
  return review.answers.find((one) => sameSubject(one, subject))?.value ?? null;
}

/**
 * Changes a review as the server will.
 * @param {Answered} review
 * @param {Omit<Subject, "summary"> & {value: Value}} answer
 */
export function applyAnswer(review, answer) {
  if (isRating(answer)) review.ratings = { ...review.ratings, [answer.question]: answer.value };
  else review.answers = [answer, ...review.answers.filter((one) => !sameSubject(one, answer))];
}

/** A question's wording, with a button for each answer or a field for a number. */
export class QuestionControl {
  /** @type {Value} */
  value = null;

  /**
   * @param {Asked} asked
   * @param {(value: Value) => void} give
   * @param {boolean} [withKeys] whether each button shows its key
   */
  constructor(asked, give, withKeys = false) {
    this.asked = asked;
    this.buttons = asked.options.map((option) => {
      const onclick = () => give(option.value);
      const showsKey = withKeys && option.key && option.key !== option.label;
      const ariaLabel = `${asked.question} ${option.label}`;
      const words = option.words && h("small", {}, option.words);
      return h("button", { onclick, ariaLabel }, showsKey && key(option.key.toUpperCase()), option.label, words);
    });
    this.field = asked.options.length ? null : numberField(asked, give);
    const wording = h("span.prompt", { dir: "auto" }, asked.prompt);
    const answers = h("span.options", {}, this.buttons, this.field);
    this.element = h("div.question", { role: "group", ariaLabel: asked.question }, wording, answers);
  }

  /** @param {Value} value */
  draw(value) {
    this.buttons.forEach((button, index) => {
      button.ariaPressed = String(this.asked.options[index].value === value);
    });
    if (this.field && value !== this.value) this.field.value = String(value ?? "");
    this.value = value;
  }
}

/**
 * @param {Asked} asked
 * @param {(value: Value) => void} give
 */
function numberField({ question, low, high }, give) {
  const placeholder = low !== null && high !== null ? `${low} to ${high}` : "A number";
  const properties = { type: "number", step: "any", min: low, max: high, placeholder, ariaLabel: question };
  const field = /** @type {HTMLInputElement} */ (h("input", properties));
  field.onchange = () => field.reportValidity() && give(field.value ? field.valueAsNumber : null);
  return field;
}
