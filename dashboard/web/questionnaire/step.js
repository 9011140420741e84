// One question of a questionnaire on screen: what is judged, the answers to choose from, and the evidence.

import { h } from "../dom.js";
import { TextView } from "../text/text.js";

/**
 * Returns the elements of the question at a place. A reference is shown with a whole summary, and is no help with a claim.
 * @param {Api.Paper} paper
 * @param {number} place
 * @param {import("./questions.js").QuestionControl} control
 * @param {import("../text/paper_search.js").SearchablePaper} source
 */
export function stepView({ cards, questions }, place, control, source) {
  const { summary, other, sentence, evidence, opinions } = questions[place];
  const judged = [summary, other].flatMap((one) => cards.filter((card) => card.summary === one));
  const passages = judged.map(({ name, text }, index) => {
    const view = text?.spans.length ? new TextView(text, "summary") : undefined;
    const earlier = view?.sentences.slice(0, sentence ?? 0).filter((one) => !one.hidden) ?? [];
    const title = sentence === null ? name : `${name}, sentence ${earlier.length + 1}`;
    const counting = index === 0 && h("span.faint.step-place", {}, `Question ${place + 1} of ${questions.length}`);
    // A sentence comes with the one before it, which "it" or "these" may refer to.
    const before = earlier.length > 0 && h("p.before", { dir: "auto" }, earlier.at(-1));
    const body =
      sentence === null
        ? h("div.judged", {}, view?.element ?? h("p", {}, "The summary is empty."))
        : h("p.judged.single", { dir: "auto" }, view?.sentences[sentence]);
    return h("article.passage", { ariaLabel: title }, h("header", {}, h("strong", {}, title), counting), before, body);
  });
  const parts = [h("div.passages", {}, passages), ...opinions.map((one) => h("p.opinion", {}, one)), control.element];
  return [
    ...parts,
    ...(evidence ? [evidenceList(evidence, source)] : cards.filter((card) => card.reference).map(referenceView)),
  ];
}

/** @param {Api.Card} card */
const referenceView = ({ name, text }) =>
  h("details.passage", { open: true }, h("summary", {}, name), h("p", { dir: "auto" }, text?.content));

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
