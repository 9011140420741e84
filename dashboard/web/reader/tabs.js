// A tab for each text of a paper. A summary's has its score and its review's state, so both are in sight while it is not.

import { glyph, h } from "../dom.js";

/** @typedef {{verdict: "errors" | "clean" | null, errors: number, skip: boolean}} Standing */

export class Tab {
  /**
   * @param {any} data A card's, or only a name.
   * @param {() => void} open
   */
  constructor(data, open) {
    this.data = data;
    this.state = h("span.state");
    const score = data.scores?.["ROUGE-1"];
    const hits = data.text?.hits?.length;
    const figures = h(
      "span.tab-figures",
      {},
      score !== undefined && h("span", { title: "ROUGE-1 on this paper" }, score.toFixed(3).replace(/^0/, "")),
      !data.text && h("span", { title: data.remark }, "none"),
      hits > 0 && h("mark.hit", { title: "Matches of the marked words" }, hits),
      this.state,
    );
    // A press would otherwise end a selection in the source that is meant for this summary.
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
    const properties = { role: "tab", title: data.name, "--colour": data.colour, onclick: open, onmousedown };
    const name = h("span.tab-name", {}, data.glyph && glyph(data), data.short ?? data.name);
    this.element = h("button.tab", { ...properties, "data-system": data.name }, name, figures);
  }

  /** @param {Standing} standing */
  drawStanding({ verdict, errors, skip }) {
    const [sign, says] = {
      errors: [`✗ ${errors}`, `Errors marked: ${errors}`],
      clean: ["✓", "No errors"],
      open: skip ? ["–", "Skipped"] : ["", "Not reviewed"],
    }[verdict ?? "open"];
    Object.assign(this.state, { textContent: sign, title: says, ariaLabel: says, role: "img" });
    this.state.dataset.verdict = verdict ?? "";
  }
}
