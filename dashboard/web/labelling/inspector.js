// The bar under the reader: a button for each type, and the fields of the label in hand.

import { h, key } from "../dom.js";

const NOTE_DELAY_MS = 600;

// A press on a button would otherwise end the selection that it is to act on.
const button = (selector, properties, ...children) => h(selector, { onmousedown: (event) => event.preventDefault(), ...properties }, ...children);

export class Inspector {
  #types = "";
  #label;
  #stray = false; // the note was opened with no label in hand
  #unsent = null; // a note that is still being typed

  /** `actions` are mark(type), edit(label, fields), rebound(), remove(), answer(accepted), typing(), typed() and strayed(). */
  constructor(maxNote, actions) {
    this.actions = actions;
    this.types = h("div.types");
    this.severities = new Map(
      ["minor", "major"].map((severity) => {
        const onclick = () => actions.edit(this.#label, { severity: this.#label.severity === severity ? null : severity });
        return [severity, button("button", { onclick, title: "S steps through the severities" }, severity)];
      }),
    );
    this.note = h("input", {
      placeholder: "Note (T)",
      ariaLabel: "Note",
      maxLength: maxNote,
      oninput: () => this.#typed(),
      onblur: () => this.#left(),
      onkeydown: (event) => ["Enter", "Escape"].includes(event.key) && !event.isComposing && this.#finish(event),
    });
    this.fields = h(
      "span.fields",
      {},
      ...this.severities.values(),
      this.note,
      button("button", { onclick: actions.rebound, title: "Move the label to the words that are selected" }, key("B"), "Set bounds"),
      button("button", { onclick: actions.remove }, key("Del"), "Delete"),
    );
    this.answers = h(
      "span.fields",
      {},
      button("button", { onclick: () => actions.answer(true) }, key("A"), "Accept"),
      button("button", { onclick: () => actions.answer(false) }, key("X"), "Dismiss"),
    );
    this.element = h("div.inspector", {}, this.types, this.fields, this.answers);
  }

  get typing() {
    return this.#unsent !== null;
  }

  /** `label` is the annotator's own label in hand, if any. */
  draw(types, label, acceptable, dismissible) {
    if (this.#types !== JSON.stringify(types)) {
      this.#types = JSON.stringify(types);
      const choosing = (type) => ({ onclick: () => this.actions.mark(type), title: type.meaning, value: type.name });
      this.types.replaceChildren(...types.map((type) => button(type.error ? "button.type" : "button.type.good", choosing(type), type.key && key(type.key.toUpperCase()), type.name)));
    }
    const another = label?.id !== this.#label?.id;
    if (another && !label && document.activeElement === this.note) return; // it was deleted elsewhere, and the words being typed must not act as keys
    this.#label = label;
    this.fields.hidden = !label && !this.#stray;
    for (const field of this.fields.children) field.hidden = this.#stray && field !== this.note;
    this.answers.hidden = !acceptable;
    this.answers.lastChild.hidden = !dismissible;
    for (const button of this.types.children) button.ariaPressed = button.value === label?.type;
    for (const [name, button] of this.severities) button.ariaPressed = name === label?.severity;
    if (another || document.activeElement !== this.note) this.note.value = label?.note ?? "";
  }

  /** With no label in hand the field opens all the same, so that the words which follow do not act as keys. */
  openNote() {
    this.#stray = !this.#label;
    if (this.#stray) this.actions.strayed();
    this.note.focus();
  }

  #finish(event) {
    event.preventDefault(); // or Enter would reach the sentence that gets the keyboard
    this.note.blur();
    this.actions.typed();
  }

  #left() {
    this.flush();
    if (!this.#stray) return;
    this.#stray = false;
    this.fields.hidden = true;
  }

  flush() {
    if (!this.#unsent) return;
    const { label, note, timer } = this.#unsent;
    clearTimeout(timer);
    this.#unsent = null;
    this.actions.edit(label, { note });
  }

  #typed() {
    if (this.#stray) return;
    clearTimeout(this.#unsent?.timer);
    this.#unsent = { label: this.#label, note: this.note.value, timer: setTimeout(() => this.flush(), NOTE_DELAY_MS) };
    this.actions.typing();
  }
}
