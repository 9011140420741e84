// A text on screen: its paragraphs and sentences, marks over any span, and the offsets of a selection.
// Offsets count code points, as the database's do. JavaScript's own count UTF-16 units.

import { h } from "../dom.js";
import { Layout } from "./layout.js";

const IN_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u;

export class TextView {
  #layers = new Map();

  /** `target` is "source", "reference" or "summary". With `listed`, each sentence starts a paragraph. */
  constructor(text, target, listed = false) {
    this.number = text.number; // among the texts of its target
    this.target = target;
    this.characters = Array.from(text.content);
    this.element = h("div.text", { "data-target": target });
    this.layout = new Layout(text);
    this.sentences = [];
    this.pieces = []; // the sentences, and the white space between them

    const headings = Map.groupBy(text.sections, (section) => section.first);
    let paragraph;
    let done = 0;
    text.spans.forEach(([start, end], index) => {
      const gap = this.slice(done, start);
      if (paragraph && gap) paragraph.append(this.#piece("span", done, start));
      for (const { title, depth } of headings.get(index) ?? []) {
        this.element.append(h("div.heading", { role: "heading", ariaLevel: depth + 2, "data-depth": depth }, title));
      }
      this.sentences.push(this.layout.sentence(index, this.#piece("span", start, end)));
      this.sentences[index].hidden = !this.slice(start, end).trim(); // a study in plain text blanks what is no statement
      if (!paragraph || (!this.sentences[index].hidden && (listed || gap.includes("\n") || this.layout.breaksAt(index)))) {
        this.element.append((paragraph = this.layout.paragraph(index, Boolean(paragraph) && !gap.includes("\n"))));
      }
      paragraph.append(this.sentences[index]);
      done = end;
    });
    this.hits = (text.hits ?? []).map(([start, end]) => ({ start, end, look: ["hit"], title: "Matches the marked words (H goes to the next)" }));
    this.layer("hits", this.hits);
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  #piece(tag, start, end) {
    const element = h(tag, {}, this.slice(start, end));
    this.pieces.push({ element, start, end, painted: this.layout.styles.length ? "" : "[]" });
    return element;
  }

  /** The innermost element that holds the character at an offset, or else the next character that is drawn. */
  elementAt(offset) {
    while (this.layout.hides(offset)) offset++;
    const piece = this.pieces.find((one) => one.end > offset);
    return piece && pointAt(piece, Math.max(offset, piece.start) + 1)[0].parentElement;
  }

  /** Replaces the marks of labels. */
  paint(marks) {
    this.layer("labels", marks);
  }

  /** Replaces one kind of marks. They are {start, end, look, title, label}, and may overlap. Only pieces whose marks changed are redrawn. */
  layer(name, ofLayer) {
    const marks = [...this.#layers.set(name, ofLayer).values()].flat();
    for (const piece of this.pieces) {
      const own = marks.filter((mark) => mark.start < piece.end && mark.end > piece.start);
      const painted = JSON.stringify(own);
      if (painted === piece.painted) continue;
      piece.painted = painted;
      const inner = own.flatMap((mark) => [mark.start, mark.end]).filter((cut) => cut > piece.start && cut < piece.end);
      const cuts = [...new Set([piece.start, ...inner, ...this.layout.cuts(piece.start, piece.end), piece.end])].sort((a, b) => a - b);
      redraw(piece, cuts.slice(1).map((end, index) => this.layout.styled(cuts[index], this.#run(cuts[index], end, own))));
    }
  }

  #run(start, end, marks) {
    const over = marks.filter((mark) => mark.start < end && mark.end > start);
    if (!over.length) return this.slice(start, end);
    const labels = over.filter((mark) => mark.label).sort((a, b) => a.end - a.start - (b.end - b.start));
    const looks = [...over.flatMap((mark) => mark.look), ...(labels.length > 1 ? ["stacked"] : [])];
    const properties = {
      title: over.map((mark) => mark.title).join("\n"),
      "data-labels": labels.map((mark) => mark.label).join(" ") || null,
    };
    return h(["mark", ...new Set(looks)].join("."), properties, this.slice(start, end));
  }

  /** The whole words of this text that a DOM range touches, as {start, end, quote}, or null. */
  spanOf(range) {
    const touched = this.pieces.filter((piece) => range.intersectsNode(piece.element));
    if (!touched.length) return null;
    const [first, last] = [touched[0], touched.at(-1)];
    let start = offsetIn(first, range.startContainer, range.startOffset) ?? first.start;
    let end = offsetIn(last, range.endContainer, range.endOffset) ?? last.end;
    const text = this.characters;
    const isBlank = (at) => /\s/.test(text[at]) || this.layout.hides(at);
    while (start < end && isBlank(start)) start++;
    while (start < end && isBlank(end - 1)) end--;
    if (start === end) return null;
    const splitsWord = (at) => at > 0 && at < text.length && IN_WORD.test(text[at - 1]) && IN_WORD.test(text[at]);
    while (splitsWord(start)) start--;
    while (splitsWord(end)) end++;
    return { start, end, quote: this.slice(start, end) };
  }
}

/** Keeps the selection, since stored labels may arrive while somebody is choosing words. */
function redraw(piece, runs) {
  if (!piece.element.isConnected) return piece.element.replaceChildren(...runs);
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
  const ends = [[anchorNode, anchorOffset], [focusNode, focusOffset]];
  const offsets = ends.map((end) => offsetIn(piece, ...end));
  piece.element.replaceChildren(...runs);
  if (isCollapsed || offsets.every((offset) => offset === null)) return;
  getSelection().setBaseAndExtent(...ends.flatMap((end, n) => (offsets[n] === null ? end : pointAt(piece, offsets[n]))));
}

/** The DOM's [node, offset] for an offset of ours. */
function pointAt(piece, offset) {
  const nodes = document.createTreeWalker(piece.element, NodeFilter.SHOW_TEXT);
  for (let left = offset - piece.start; nodes.nextNode(); ) {
    const characters = Array.from(nodes.currentNode.data);
    if (left <= characters.length) return [nodes.currentNode, characters.slice(0, left).join("").length];
    left -= characters.length;
  }
}

function offsetIn(piece, node, offset) {
  if (!piece.element.contains(node)) return null;
  const before = new Range();
  before.setStart(piece.element, 0);
  before.setEnd(node, offset);
  return piece.start + Array.from(before.toString()).length;
}
