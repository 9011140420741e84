// What the keys and the marks mean, and a study's guidelines.

import { h, key } from "../dom.js";

const KEYS = [
  [["→", "J"], "Next paper"],
  [["←", "K"], "Previous paper"],
  [["N"], "Next paper with a summary that you have not reviewed"],
  [["[", "]"], "Previous and next summary"],
  [["P"], "Exchange the two columns; the left one stays while the right one changes"],
  [["F", "W"], "Enlarge the active summary; show all as a grid. Again goes back"],
  [["D"], "Mark the words that differ between the two summaries"],
  [["E"], "Set each sentence beside its evidence, and check it. Again goes back"],
  [["U"], "Go to the next sentence that the model finds unsupported or contradicted"],
  [["H"], "Go to the next match of the marked words"],
  [["1", "…", "0", "R"], "Label the selection; with none, give this type to what is in hand"],
  [["S"], "Severity: none, minor, major"],
  [["T"], "Type a note"],
  [["B"], "Move the label in hand to the selection"],
  [["Del"], "Delete the label in hand"],
  [["C"], "No errors in the active summary"],
  [["V"], "In a study that asks for it: the active summary is the best"],
  [["G"], "Go to the next suggested error, and to its evidence in the source"],
  [["A", "X"], "Accept the suggestion, verdict or other person's label in hand; dismiss a suggestion"],
  [["Z"], "Undo"],
  [["O"], "Move the keyboard to the source, the reference, and back to the summary"],
  [["↑", "↓", "Enter"], "Step through the sentences; select one and show its source"],
  [["Esc"], "Put down the label in hand, and end the selection"],
];

export function showHelp(parent, types) {
  const rows = (entries) => h("table", {}, entries.map(([first, meaning]) => h("tr", {}, h("th", {}, first), h("td", {}, meaning))));
  const marks = [
    [h("mark.novel", {}, "word"), "Not in the source"],
    [h("mark.suggested", {}, "words"), "A suggested error, which is no label until you accept it"],
    ...types.map((type) => [h(type.error ? "mark.error" : "mark.good", {}, type.name), type.meaning]),
  ];
  show(parent, "Keys and marks", h("div.help", {}, rows(KEYS.map(([keys, meaning]) => [keys.map(key), meaning])), rows(marks)));
}

export function showGuidelines(parent, guidelines) {
  const form = h("form.guidelines", { method: "dialog" }, h("strong", {}, "Guidelines"), h("p", { dir: "auto" }, guidelines), h("button.primary", {}, "Close"));
  show(parent, "Guidelines", form);
}

function show(parent, ariaLabel, content) {
  const onclick = (event) => event.target === dialog && dialog.close();
  const dialog = h("dialog.dialog", { onclose: () => dialog.remove(), onclick, ariaLabel }, content);
  parent.append(dialog);
  dialog.showModal();
}
