// Draws the controls that a page lists. Each sets one parameter of the address.

import { only } from "../address.js";
import { h } from "../dom.js";

export class Toolbar {
  /** @type {Map<string, {drawn: string, element: HTMLElement}>} By label. */
  #controls = new Map();
  /** @type {Map<string, {button: HTMLElement, panel: HTMLElement}>} */
  #groups = new Map();

  /** @param {import("./shell.js").Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.pickers = h("div.pickers");
    this.element = h("div.toolbar", { hidden: true }, this.pickers);
  }

  /**
   * A control is drawn again only if it has changed, and keeps the keyboard.
   * @param {Api.Page} page
   * @param {boolean} [all] Whether the controls may show a choice that did not come about.
   */
  draw({ controls = [], emphasised = [] }, all = false) {
    this.element.hidden = !controls.length;
    const listed = controls.filter((one) => one.options.length || one.kind === "text" || one.kind === "addition");
    for (const [label, { element }] of this.#controls) {
      if (listed.some((one) => one.label === label)) continue;
      element.remove();
      this.#controls.delete(label);
    }
    for (const [group, own] of Map.groupBy(listed, (one) => one.group)) {
      const panel = group ? this.#group(group).panel : this.pickers;
      own.forEach((control, place) => {
        const old = this.#controls.get(control.label);
        const drawn = JSON.stringify(control);
        const focused = /** @type {HTMLInputElement | undefined} */ (old?.element.querySelector(":focus"));
        if (old && ((old.drawn === drawn && !all) || (focused && control.kind === "text"))) return;
        const element = this.#control(control);
        this.#controls.set(control.label, { drawn, element });
        if (old) old.element.replaceWith(element);
        else panel.insertBefore(element, panel.children[place] ?? null);
        const fields = [...element.querySelectorAll("input, select")];
        if (focused) (fields.find((one) => one.value === focused.value) ?? fields[0]).focus();
      });
    }
    for (const [group, { button }] of this.#groups) button.classList.toggle("ss-primary", emphasised.includes(group));
  }

  /** @param {string} name */
  #group(name) {
    let group = this.#groups.get(name);
    if (group) return group;
    const panel = h("div.panel", { popover: "auto", role: "group", ariaLabel: name });
    const button = h("button", { popoverTargetElement: panel, ariaLabel: name }, name.split(" ")[0], " ▾");
    panel.onbeforetoggle = () => {
      const { left, bottom } = button.getBoundingClientRect();
      panel.style.cssText = `--left: ${left}px; --top: ${bottom + 4}px`;
    };
    this.element.append(button, panel);
    group = { button, panel };
    this.#groups.set(name, group);
    return group;
  }

  /** @param {Api.Control} control */
  #control({ kind, name, label, hint, options, chosen, resets, group }) {
    const set = (/** @type {string[]} */ values) =>
      this.shell.go({ ...only({}, resets), [name]: values.filter(Boolean) });
    if (kind === "choices") {
      const onchange = () => set([...list.querySelectorAll(":checked")].map((box) => box.value));
      const boxes = options.map(([value, words]) =>
        h("label", {}, h("input", { type: "checkbox", value, checked: chosen.includes(value) }), words),
      );
      /** @type {any} */
      const list = h("fieldset", { onchange }, h("legend", {}, label), h("div", {}, boxes));
      return list;
    }
    const entries = options.map(([value, words]) => new Option(words, value, false, chosen.includes(value)));
    const field = h(kind === "choice" ? "select" : "input", { ariaLabel: label }, entries);
    if (kind !== "choice") Object.assign(field, { placeholder: hint, value: kind === "text" ? chosen[0] : "" });
    field.onchange = () => {
      set([...(kind === "addition" ? (this.shell.address[name] ?? []) : []), field.value.trim()]);
      if (!group) this.shell.root.focus({ preventScroll: true }); // or the next key would choose again
    };
    return h("label", { "data-name": name }, h("span", {}, label), field);
  }
}
