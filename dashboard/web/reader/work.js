// What a person has done on a paper, and what is still asked of them. It follows the server's rules.

import { answerIn } from "../questionnaire/questions.js";
import { annotator } from "../sync/annotator.js";

/** @typedef {{summary: number, says: string, asked?: Api.Asked}} Owed */

/**
 * @param {Api.Page} page
 * @param {import("../sync/reviews.js").Reviews} [reviews]
 */
export function workOn({ paper, terms }, reviews) {
  const now = reviews?.now;
  const own = (reviews ? (paper?.cards ?? []) : []).flatMap(({ name, summary, optional }) =>
    summary ? [{ name, summary, optional, review: reviews?.of(annotator(), summary, now) }] : [],
  );
  /** @type {Owed[]} */
  const owed = [];
  for (const { name, summary, optional, review } of own) {
    if (terms?.types.length && !optional && !review.verdict) {
      owed.push({ summary, says: `Mark the errors in ${name}, or press C if it has none.` });
    }
    for (const asked of paper?.questions.filter((one) => one.summary === summary && one.required) ?? []) {
      if (answerIn(review, asked) === null)
        owed.push({ summary, asked, says: `Under ${name}, answer “${asked.prompt}”.` });
    }
  }
  if (terms?.best && own.length > 1 && !own.some(({ review }) => review.best)) {
    owed.push({ summary: own[0].summary, says: "Choose the best summary." });
  }
  const unjudged = own.filter(({ review }) => !review.verdict).map(({ summary }) => summary);
  const skipped = Number(
    Boolean(terms?.whole && owed.length) && own.some(({ review }) => review.skip && !review.verdict),
  );
  const [done, total] = terms?.whole ? [Number(!owed.length), 1 - skipped] : [own.length - unjudged.length, own.length];
  return { owed: skipped ? undefined : owed.at(0), unjudged, done, total, skipped };
}
