// Builds elements. Strings only ever become text nodes, so a paper's text cannot become markup.

/** h("button.primary", {onclick, title}, "Save"). A property that starts with "--" is a CSS variable. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.map((name) => `ss-${name}`));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value); // a handler property that returned false would cancel its event
    else if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const key = (name) => h("kbd", {}, name);

/** A system's shape. CSS draws it, so that it is never part of a selection. */
export const glyph = (card) => h("i.glyph", { "data-glyph": card.glyph, "--colour": card.colour, title: card.name });

/** Scrolls only the pane that holds the element, where scrollIntoView would move the whole page too. */
export function reveal(element, pane, share = 0.3) {
  const offset = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  pane.scrollTo({ top: pane.scrollTop + offset - pane.clientHeight * share, behavior: still ? "auto" : "smooth" });
}

/** Keeps an element usable while a dialog of Streamlit's is open, which makes all else inert. */
export const ABOVE_DIALOGS = { "data-react-aria-top-layer": "" };

/** The shortcut that a key press stands for, or "" if it belongs to a field, a dialog or the browser. @returns {string} */
export function keyOf(event) {
  const name = event.key?.toLowerCase() ?? "";
  const covering = [...document.querySelectorAll("dialog[open], [role=dialog], .ss-panel")].some((one) => one.checkVisibility());
  const typing = event.target.closest?.("input:not([type=checkbox]), textarea, select, [contenteditable]");
  const combined = event.altKey || ((event.ctrlKey || event.metaKey) && (name !== "z" || event.shiftKey));
  return covering || typing || combined || (event.shiftKey && name.startsWith("arrow")) ? "" : name; // Shift extends a selection
}

const filling = new WeakSet();

/** Gives an element the height that is left below Streamlit's controls, which may be drawn later than it is. */
export function fillWindow(root) {
  let above = root.getBoundingClientRect().top;
  for (let outer = root.parentElement; outer; outer = outer.parentElement) above += outer.scrollTop;
  root.style.setProperty("--above", `${above}px`);
  const page = root.closest(".st-key-page");
  if (!page || filling.has(root)) return;
  filling.add(root);
  const observer = new ResizeObserver(() => (root.isConnected ? requestAnimationFrame(() => fillWindow(root)) : observer.disconnect()));
  observer.observe(page);
}
