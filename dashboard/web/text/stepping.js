// Lets a person reach and select a text's sentences with no mouse: ↑ and ↓ step, and Enter selects.

export class Stepping {
  /** @type {HTMLElement | undefined} The one sentence that Tab stops at, in a text where it does not stop at each. */
  #stop;

  /**
   * @param {HTMLElement[]} sentences
   * @param {HTMLElement} pane The element that holds them.
   * @param {{scroller?: HTMLElement, chosen?: (index: number) => void}} options `chosen` hears of a click or Enter,
   *   and with it Tab stops at every sentence.
   */
  constructor(sentences, pane, { scroller = pane, chosen } = {}) {
    this.sentences = sentences;
    this.scroller = scroller;
    for (const sentence of sentences) sentence.tabIndex = chosen ? 0 : -1;
    if (!chosen) {
      this.#stopAt(sentences[0]);
      pane.addEventListener("scrollend", () => this.#stopAt(this.#inSight()));
      pane.addEventListener("focusin", (event) => this.#stopAt(sentences[this.#indexOf(event)] ?? this.#inSight()));
    }
    pane.addEventListener("keydown", (event) => {
      const index = this.#indexOf(event);
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (index < 0 || event.shiftKey || !(step || event.key === "Enter")) return;
      event.preventDefault();
      const onward = step === 1 ? sentences.slice(index + 1) : sentences.slice(0, index).reverse();
      if (step) return onward.find((sentence) => !sentence.hidden)?.focus();
      getSelection()?.selectAllChildren(sentences[index]);
      chosen?.(index);
    });
    // A key pressed after a drag would outline the whole sentence, which looks like the extent of the new label.
    pane.addEventListener("pointerdown", (event) => sentences[this.#indexOf(event)]?.classList.add("ss-pointed"));
    pane.addEventListener("focusout", (event) => sentences[this.#indexOf(event)]?.classList.remove("ss-pointed"));
    pane.addEventListener("click", (event) => {
      const index = this.#indexOf(event);
      if (index >= 0 && getSelection()?.isCollapsed) chosen?.(index);
    });
  }

  /** Gives the keyboard to a sentence in sight. */
  enter() {
    this.#inSight()?.focus({ preventScroll: true });
  }

  /** @param {Event} event */
  #indexOf({ target }) {
    return this.sentences.findIndex((sentence) => target instanceof Node && sentence.contains(target));
  }

  /** Prefers the sentence that has the focus, and then the outlined one. */
  #inSight() {
    const { top, bottom } = this.scroller.getBoundingClientRect();
    const visible = this.sentences.filter((sentence) => {
      const box = sentence.getBoundingClientRect();
      return box.bottom > top && box.top < bottom;
    });
    const marked = [":focus", ".ss-sought"].flatMap((state) => visible.filter((sentence) => sentence.matches(state)));
    return marked[0] ?? visible.find((sentence) => sentence.getBoundingClientRect().top >= top) ?? visible[0];
  }

  /** @param {HTMLElement | undefined} sentence */
  #stopAt(sentence) {
    if (!sentence) return;
    if (this.#stop) this.#stop.tabIndex = -1;
    sentence.tabIndex = 0;
    this.#stop = sentence;
  }
}
