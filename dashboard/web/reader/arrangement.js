// Decides which of a paper's texts are on screen, given the room and what the person has chosen.

const SHORT = 450; // characters: summaries this short are listed, one under another

/** @typedef {Api.Card} Text */
/** @typedef {"wide" | "medium" | "narrow" | "phone"} Room */

/**
 * @param {number} width The window's, in pixels. The style sheet has the same steps.
 * @returns {Room}
 */
export function roomOf(width) {
  if (width >= 1100) return "wide";
  if (width >= 860) return "medium";
  return width >= 600 ? "narrow" : "phone";
}

export class Arrangement {
  /** @type {Text[]} References, then summaries with the best first. */
  texts = [];
  /** @type {string[]} The summaries that the person chose for the left and the right column. */
  chosen = [];
  /** @type {string[]} The summaries that open when the person has chosen none. */
  preferred = [];
  /** @type {string | undefined} */
  chosenLayout;
  enlarged = false;
  diff = false;
  claims = false;
  /** The summary and the reference that were opened last. */
  last = { summary: "", reference: "" };
  /** @type {"source" | "reference"} Which of the two has the left pane, where they share it. */
  side = "source";
  /** Whether that pane is the one shown, where there is room for only one. */
  sideInFront = false;

  /** @returns {Api.Address} */
  get view() {
    return {
      show: this.chosen,
      layout: this.chosenLayout ? [this.chosenLayout] : [],
      enlarged: this.enlarged && this.current ? [this.current.name] : [],
      diff: this.diff ? ["yes"] : [],
      claims: this.claims ? ["yes"] : [],
    };
  }

  set view({ show = [], layout = [], enlarged = [], diff = [], claims = [] }) {
    this.chosen = show.slice(0, 2);
    this.chosenLayout = layout.find((name) => name === "grid" || name === "columns");
    this.enlarged = enlarged.length > 0;
    this.last.summary = enlarged[0] ?? (this.pair.some(this.#isLast) ? this.last.summary : "");
    this.diff = diff.length > 0;
    this.claims = claims.length > 0;
  }

  /** @param {Text} text */
  #isLast = (text) => text.name === this.last.summary;

  get summaries() {
    return this.texts.filter((text) => !text.reference);
  }

  /** The two summaries that stand side by side, and whose differences are marked. */
  get pair() {
    const { summaries } = this;
    const named = [...this.chosen, ...this.preferred].flatMap((name) => summaries.filter((one) => one.name === name));
    return [...new Set([...named, ...summaries.filter((one) => one.text), ...summaries])].slice(0, 2);
  }

  /** @returns {Text | undefined} The summary that is shown where there is room for one. */
  get current() {
    return this.summaries.find(this.#isLast) ?? this.pair[0];
  }

  /** Whether the texts are raters' verdicts on one summary, for the owner to settle. */
  get settling() {
    return this.texts.some((text) => text.rater);
  }

  /**
   * Raters' verdicts open as a grid where there is room, since they are read together.
   * @param {Room} room
   * @returns {"list" | "grid" | "columns"}
   */
  layout(room) {
    const lengths = this.texts.flatMap(({ text }) => (text ? [text.content.length] : [])).sort((a, b) => a - b);
    if ((lengths[lengths.length >> 1] ?? 0) < SHORT) return "list";
    if (room === "phone" || this.enlarged) return "columns";
    const usual = this.settling && room !== "narrow" ? "grid" : "columns";
    return (this.chosenLayout ?? usual) === "grid" ? "grid" : "columns";
  }

  /**
   * @param {Room} room
   * @returns {number} How many texts stand in a row of the grid. Two raters' verdicts share one with the settled one.
   */
  tiles(room) {
    const count = this.texts.length;
    if (room !== "wide") return Math.min(count, 2);
    if (count === 4) return this.settling ? 4 : 2;
    return Math.min(count, 3);
  }

  /**
   * @param {Room} room
   * @returns {{source: boolean, texts: Text[]}} What is on screen, from left to right.
   */
  shown(room) {
    if (this.layout(room) !== "columns") return { source: true, texts: this.texts };
    const references = this.texts.filter((text) => text.reference);
    const named = references.filter((text) => text.name === this.last.reference);
    const reference = [...named, ...references].slice(0, 1);
    const one = this.current ? [this.current] : [];
    const summaries = this.enlarged || room === "narrow" || room === "phone" ? one : this.pair;
    if (room === "wide") return { source: true, texts: [...reference, ...summaries] };
    const side = this.side === "reference" ? reference : [];
    if (room !== "phone") return { source: !side.length, texts: [...side, ...summaries] };
    return this.sideInFront ? { source: !side.length, texts: side } : { source: false, texts: summaries };
  }

  /**
   * Brings a text on screen. A summary that is not open takes the right column, so the left one stays for comparison.
   * @param {Text | "source"} text
   * @param {Room} room
   */
  open(text, room) {
    this.sideInFront = text === "source" || Boolean(text.reference);
    if (text === "source") {
      this.side = "source";
    } else if (text.reference) {
      this.side = "reference";
      this.last.reference = text.name;
    } else {
      this.last.summary = text.name;
      const paired = this.diff || this.layout(room) === "columns";
      if (paired && !this.pair.includes(text)) this.chosen = [this.pair[0].name, text.name];
    }
  }

  /**
   * Takes another paper's texts. The current summary stays the same system's, if that is one of those that open.
   * @param {Text[]} texts
   * @param {Room} room
   */
  turnTo(texts, room) {
    this.texts = texts;
    const paired = this.layout(room) === "columns" && !this.enlarged;
    if (paired && !this.pair.some(this.#isLast)) this.last.summary = "";
  }

  /** Exchanges the two columns, so that the other summary is the one that stays. */
  swap() {
    this.chosen = this.pair.map((text) => text.name).reverse();
  }
}
