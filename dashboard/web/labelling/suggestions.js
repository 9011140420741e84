// Suggested errors. One becomes a label only when it is accepted; a dismissed one is stored as a deleted label.

import { annotator } from "../sync/annotator.js";

/** The suggestions on a card that this person has not answered, in the shape of labels. */
export function openSuggestions(card, database, { labels, dismissed }) {
  const answered = new Set([...labels, ...dismissed].map((label) => label.id));
  const own = labels.filter((label) => label.summary === card.data.summary && label.annotator === annotator() && label.target === "summary");
  return (card.data.suggestions ?? [])
    .map((one) => ({ ...one, card, id: `${database}-${card.data.summary}-${one.start}-${one.end}-${hash(one.type + annotator())}` }))
    .filter((one) => !answered.has(one.id) && !own.some((label) => label.type === one.type && label.start < one.end && one.start < label.end));
}

export function asLabel({ id, card, start, end, type }, accepted) {
  const quote = card.view.slice(start, end);
  return { id, text: 0, target: "summary", start, end, quote, type, deleted: !accepted, origin: accepted ? "suggestion" : "dismissed" };
}

/** FNV-1a. An id is made of what it stands for, so that every tab knows an answered suggestion again. */
function hash(text) {
  return (Array.from(text).reduce((sum, character) => Math.imul(sum ^ character.codePointAt(0), 16777619), 2166136261) >>> 0).toString(16);
}
