// A paper in columns, with its findings: the reader's body wherever errors are marked, or nothing is.

import { identity } from "../address.js";
import { Claims } from "../claims/claims.js";
import { h } from "../dom.js";
import { Findings, isSuggestion } from "../labelling/findings.js";
import { Labelling } from "../labelling/labelling.js";
import { Dragging } from "../text/dragging.js";
import { Panes } from "./panes.js";

const dragging = new Dragging();
addEventListener("pointerdown", (event) => dragging.began(event));
addEventListener("pointermove", (event) => dragging.moved(event));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => dragging.ended());
document.addEventListener("selectionchange", () => dragging.confine());

export class Reading {
  /** @param {import("./shell.js").Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.panes = new Panes({
      sought: (card, sentence) => this.claims.light(card, sentence),
      changed: () => {
        this.findings.followPanes();
        shell.keepView(this.panes.arrangement.view);
        shell.draw();
      },
    });
    this.findings = new Findings(shell, this.panes);
    this.claims = new Claims(shell, this.panes, this.findings);
    this.labelling = shell.page.terms && new Labelling(shell, this.panes, this.findings, shell.page.terms);
    this.tools = this.labelling?.inspector.element ?? h("div");
    this.element = h("div.body", {}, this.panes.element, this.claims.view.element);
    this.panes.element.onclick = (/** @type {PointerEvent} */ event) => this.#clicked(event);
    this.panes.element.addEventListener("focusin", (/** @type {Event} */ event) => this.#enter(event));
  }

  /**
   * @param {Api.Paper} paper
   * @param {boolean} turned Whether it is another than the one on screen.
   * @param {Api.Address} [view]
   */
  show(paper, turned, view) {
    const { arrangement } = this.panes;
    const { terms, preferred = [] } = this.shell.page;
    if (turned && terms?.whole)
      Object.assign(arrangement, { last: { summary: "", reference: "" }, sideInFront: false });
    // A new system's place in the ranking must not change which summaries are open.
    arrangement.preferred = view ? preferred : arrangement.pair.filter((one) => one.text).map((one) => one.name);
    if (view && identity(view) !== identity(arrangement.view)) arrangement.view = view;
    this.panes.show(paper, turned);
    if (turned) this.findings.reset();
    this.claims.show(turned);
  }

  draw() {
    this.findings.draw();
    this.labelling?.draw();
    this.claims.draw();
  }

  /** @returns {Record<string, (() => void) | undefined>} */
  get keys() {
    const { panes, findings, claims, labelling } = this;
    const g = () => findings.step(isSuggestion) || this.shell.warn("There are no more suggestions on this paper.");
    const onScreen = { ...panes.keys, ...labelling?.keysOnCards, g: labelling && g, escape: () => findings.seek() };
    return { ...(claims.isOpen ? {} : onScreen), ...labelling?.keys, ...claims.keys };
  }

  get hint() {
    return this.labelling?.hint ?? "";
  }

  get typing() {
    return Boolean(this.labelling?.inspector.typing);
  }

  flush() {
    this.labelling?.inspector.flush();
  }

  undo() {
    this.labelling?.undo();
  }

  fit() {
    this.panes.arrange();
  }

  /** @param {import("./work.js").Owed} owed @param {boolean} [saying] */
  attend({ summary, asked, says }, saying = true) {
    if (this.claims.isOpen) this.claims.toggle();
    const card = this.panes.cards.find((one) => one.data.summary === summary);
    if (card) this.panes.open(card);
    if (asked) card?.questions.scrollIntoView({ block: "nearest" });
    if (saying) this.shell.warn(says);
  }

  /** Opens at a label of the Labels page: one stored here, a rater's, or a verdict of no errors. @param {Api.Sought} sought */
  seek({ label, summary, annotator, target, start }) {
    const { cards } = this.panes;
    const rater = cards.find(({ data }) => data.rater && data.name === annotator);
    const { all } = this.findings;
    const found =
      all.find((one) => one.id === label) ??
      all.find((one) => one.card === rater && one.target === target && one.start === start);
    const card = found?.card ?? rater ?? cards.find((one) => one.data.summary === summary);
    if (card) this.panes.open(card);
    this.findings.seek(found);
  }

  /** The summary that is clicked, or that the keyboard enters, is the one that keys act on. @param {Event} event */
  #enter({ target }) {
    const card = this.panes.cards.find((one) => !one.data.reference && one.element.contains(target));
    if (card && card !== this.panes.current) this.panes.open(card, { scroll: false }); // nothing may move under a pointer
  }

  /** A click takes a finding in hand; again, the next of those stacked there. @param {PointerEvent} event */
  #clicked(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!target.isConnected || !target.closest(".ss-source, .ss-card") || target.closest("button, footer, input"))
      return;
    // A label stays in hand during a selection, which may be meant as its new bounds.
    const selected = dragging.selected(event);
    const stacked = target.closest("[data-labels]")?.getAttribute("data-labels")?.split(" ") ?? [];
    const sentence = target.closest(".ss-sentence");
    this.#enter(event);
    if (selected) return;
    const id = stacked[(stacked.indexOf(this.findings.held?.id ?? "") + 1) % stacked.length];
    if (id) getSelection()?.removeAllRanges();
    this.findings.take(this.findings.all.find((one) => one.id === id));
    // A finger cannot drag over words, so a tap selects a sentence, whose ends can then be moved.
    if (!id && sentence && event.pointerType === "touch") getSelection()?.selectAllChildren(sentence);
  }
}
