// Keeps what is typed into a Streamlit field whose key starts with "draft-", for as long as the tab lives. The text
// comes back after a reload, or when a closed dialog is opened again.

const PREFIX = "sumscope:draft:";
const FORGOTTEN = "sumscope:drafts-forgotten";
const HOLDER = "[class*=st-key-draft-]";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/** @param {Element} field */
function keyOf(field) {
  const name = field.closest(HOLDER)?.className.match(/st-key-draft-(\S+)/)?.[1];
  return name && PREFIX + name;
}

/** @param {Field} field */
function keep(field) {
  const key = keyOf(field);
  if (!key) return;
  // Streamlit takes a field's text only when the field is left, which neither a dropped file nor a reload does.
  setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
  try {
    sessionStorage.setItem(key, field.value);
  } catch {
    sessionStorage.removeItem(key); // it is too long to keep, and an older draft must not come back in its place
  }
}

/** The page asks for drafts to be dropped by showing a prefix of their names and a new mark. */
function forget() {
  const request = document.querySelector("[data-forget]")?.getAttribute("data-forget");
  if (!request || request === sessionStorage.getItem(FORGOTTEN)) return;
  sessionStorage.setItem(FORGOTTEN, request);
  const prefix = PREFIX + request.slice(0, Math.max(0, request.indexOf(" ")));
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefix)) sessionStorage.removeItem(key);
}

/** Every input is kept, so a field differs from its draft only where React has put its default back. */
function restore() {
  forget();
  /** @type {NodeListOf<Field>} */
  const fields = document.querySelectorAll(`${HOLDER} :is(input, textarea)`);
  for (const field of fields) {
    const draft = sessionStorage.getItem(keyOf(field) ?? "");
    if (draft === null || draft === field.value) continue;
    // React hears of a value only if it is set past React's own setter.
    Reflect.set(Object.getPrototypeOf(field), "value", draft, field);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

addEventListener("input", (event) => keep(/** @type {Field} */ (event.target)), { capture: true });
const early = /** @type {Field} */ (document.activeElement); // it may have been typed in before this script came
if (early.value) keep(early);
setTimeout(restore);
new MutationObserver(() => setTimeout(restore)).observe(document.body, {
  childList: true,
  characterData: true,
  subtree: true,
});
