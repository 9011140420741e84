// One citance: who says that it means what, its facet, and the sentences as the model ranks them.

import { h } from "../dom.js";

const WORD = /[\p{L}\p{N}\p{M}]+(?:(?<=\d)[.,]\d+)*/gu;

/** Where a text has any of these lower-case words, as [start, end) in UTF-16 units. */
export function matches(text, words) {
  const found = [...text.matchAll(WORD)].filter((match) => words.includes(match[0].toLowerCase()));
  return found.map((match) => [match.index, match.index + match[0].length]);
}

function withMatches(text, words) {
  const cuts = [0, ...matches(text, words).flat(), text.length];
  return cuts.slice(1).map((end, n) => (n % 2 ? h("mark.match", {}, text.slice(cuts[n], end)) : text.slice(cuts[n], end)));
}

export function drawCitance(view, on) {
  const { chosen, model, verdict, pinned } = view;
  const link = chosen.links[model] ?? { ranking: [], words: [] };
  const scores = new Map(link.ranking);
  const unranked = [...new Set([...verdict.sentences, pinned])].filter((index) => index !== null && !scores.has(index));
  const facet = (name) =>
    h("button", { ariaPressed: verdict.facets.includes(name), disabled: !chosen.stored, "data-keep": name, onclick: () => on.correct({ facets: [name] }) }, name);
  return [
    h("blockquote.text", { dir: "auto" }, withMatches(chosen.text, link.words)),
    link.problem && h("p.problem", { role: "alert" }, `Not linked: ${link.problem}`),
    !link.problem && chosen.doubt && h("p.problem", { role: "alert" }, `⚠ This may not be about this paper: ${chosen.doubt}. Its link is only the nearest match.`),
    verdicts(view, on),
    h("div.facets", { role: "group", ariaLabel: "Facet" }, h("span.faint", {}, "Facet"), view.facets.map(facet)),
    ...[...unranked, ...scores.keys()].map((index) => candidate(view, on, index, scores, link.words)),
    chosen.stored && h("p.remark", {}, "Tick the sentences that it means. For one that is not listed, click it in the paper."),
  ].filter(Boolean);
}

function verdicts({ chosen, people, sentences, verdict }, on) {
  const number = (index) =>
    h("button.chip", { ariaPressed: verdict.sentences.includes(index), title: sentences[index], onclick: () => on.seek(index, true) }, index);
  const row = (who, kind, { sentences: meant, facets }) =>
    h("tr", {}, h("th", { scope: "row", title: who }, kind, who), h("td", {}, meant.length ? meant.map(number) : "none"), h("td", {}, facets.join(", ")));
  return h(
    "table.verdicts",
    { ariaLabel: "Sentences and facet, by who says so" },
    Object.entries(chosen.links).map(([name, link]) => row(name, null, { sentences: link.cited, facets: [link.facet] })),
    chosen.gold.map((answer) => row(`gold${answer.annotator && ` (${answer.annotator})`}`, h("span.gold", {}, "★ "), answer)),
    people.map((person) => row(person.annotator, h("span.done", {}, "✎ "), person)),
  );
}

function candidate({ chosen, model, verdict, sentences, citing, pinned }, on, index, scores, words) {
  const checked = verdict.sentences.includes(index);
  const onchange = () => on.correct({ sentences: checked ? verdict.sentences.filter((other) => other !== index) : [...verdict.sentences, index] });
  const tick = h("input", { type: "checkbox", checked, onchange, disabled: !chosen.stored, ariaLabel: `Sentence ${index}`, "data-keep": index });
  const ranks = Object.entries(chosen.links)
    .map(([name, link]) => [name, link.ranking.findIndex(([other]) => other === index)])
    .filter(([name, rank]) => name !== model && rank >= 0)
    .map(([name, rank]) => h("span.faint", {}, `${name} #${rank + 1}`));
  const gold = chosen.gold.filter((answer) => answer.sentences.includes(index)).length;
  const others = index === pinned ? citing[index].filter((other) => other !== chosen) : [];
  const score = scores.get(index);
  const head = h(
    "div.item-head",
    {},
    h("label", {}, tick, h("strong", {}, `Sentence ${index}`)),
    gold > 0 && h("span.gold", {}, `★ gold${gold > 1 ? ` ×${gold}` : ""}`),
    h("span.from"),
    ranks,
    score !== undefined && h("span.score", { "--share": score / (Math.max(...scores.values()) || 1), title: `${model}'s score` }, score.toFixed(2)),
  );
  return h(
    `div.candidate${checked ? ".meant" : ""}${index === pinned ? ".pinned" : ""}`,
    {},
    head,
    h("p.text", { dir: "auto", title: "Show it in the paper", onclick: () => on.seek(index) }, withMatches(sentences[index], words)),
    others.length > 0 && h("div.faint", {}, "Also cited by ", others.map((other) => h("button.chip", { onclick: () => on.choose(other) }, other.name))),
  );
}
