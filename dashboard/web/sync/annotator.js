// Who is labelling. The name is asked once and kept in a cookie, where the server's pages can read it too.

import { h } from "../dom.js";

const COOKIE = "sumscope_annotator";
const YEAR = 365 * 24 * 3600;

let invited = null;
let read = null; // reading a cookie is slow, so it is done once for each drawing

/** In a study the name is the invitation's. Null goes back to the cookie's. */
export function actAs(name) {
  invited = name;
}

export function annotator() {
  if (invited) return invited;
  if (read === null) {
    read = decodeURIComponent(document.cookie.split("; ").find((one) => one.startsWith(`${COOKIE}=`))?.slice(COOKIE.length + 1) ?? "");
    queueMicrotask(() => (read = null));
  }
  return read;
}

/** Calls `then` once a name is given. */
export function askName(parent, then) {
  const input = h("input", { value: annotator(), required: true, maxLength: 80, pattern: ".*\\S.*", ariaLabel: "Your name" });
  const onsubmit = () => {
    const name = input.value.replace(/\s+/g, " ").replace(/\p{C}/gu, "").trim();
    document.cookie = `${COOKIE}=${encodeURIComponent(name)}; max-age=${YEAR}; path=/; samesite=lax`;
    read = null;
    if (name) then();
  };
  const form = h(
    "form",
    { method: "dialog", onsubmit },
    h("strong", {}, "Your name"),
    h("p.faint", {}, "It is stored with each label that you make. This browser will remember it."),
    input,
    h("button.primary", {}, "Start labelling"),
  );
  const dialog = h("dialog.dialog", { onclose: () => dialog.remove() }, form);
  parent.append(dialog);
  dialog.showModal();
}
