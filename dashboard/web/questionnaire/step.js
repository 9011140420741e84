// One question of a questionnaire on screen: what is judged, the answers to choose from, and the evidence.

import { h } from "../dom.js";

/**
 * @typedef {{name: string, text: string, before?: string}} Passage
 *   What is judged. A sentence comes with the one before it, which "it" or "these" may refer to.
 * @typedef {import("./questions.js").Asked & {passages: Passage[], evidence?: number[], opinions?: string[]}} Step
 *   `evidence` indexes the source's sentences, and `opinions` are the raters' answers, which only the owner gets.
 */

/**
 * Returns the elements of a step.
 * @param {Step} step
 * @param {string} place
 * @param {import("./questions.js").QuestionControl} control
 * @param {import("../text/paper_search.js").SearchablePaper} paper
 * @param {string[]} references shown with a whole summary, and no help with a claim
 */
export function stepView(step, place, control, paper, references) {
  const passages = step.passages.map(({ name, text, before }, index) =>
    h(
      "article.passage",
      { ariaLabel: name },
      h("header", {}, h("strong", {}, name), index === 0 && h("span.faint.step-place", {}, `Question ${place}`)),
      before && h("p.before", { dir: "auto" }, before),
      h(step.evidence ? "p.judged.single" : "p.judged", { dir: "auto" }, text || "The summary is empty."),
    ),
  );
  const opinions = (step.opinions ?? []).map((opinion) => h("p.opinion", {}, opinion));
  const parts = [h("div.passages", {}, passages), ...opinions, control.element];
  return step.evidence ? [...parts, evidenceList(step.evidence, paper)] : [...parts, ...references.map(reference)];
}

/** @param {string} text */
const reference = (text) =>
  h("details.passage", { open: true }, h("summary", {}, "Reference"), h("p", { dir: "auto" }, text));

/**
 * @param {number[]} indices
 * @param {import("../text/paper_search.js").SearchablePaper} paper
 */
function evidenceList(indices, paper) {
  const entries = indices.map((index) => {
    const { text, section } = paper.sentence(index);
    const onclick = () => {
      paper.element.scrollIntoView({ block: "nearest" });
      paper.show(index);
    };
    const place = h("button", { onclick, title: "Show it in the paper" }, `${section || "In the paper"} →`);
    return h("li", {}, h("span", { dir: "auto" }, text), " ", place);
  });
  const hint = entries.length
    ? "The closest sentences by their wording. They may not settle it: search the paper too."
    : "No sentence of the paper shares its words. Search the paper.";
  return h(
    "section.claim-evidence",
    { ariaLabel: "Evidence" },
    h("strong", {}, "Evidence"),
    h("p.faint", {}, hint),
    h("ol", {}, entries),
  );
}
