// What every page does in the browser: it sends unsaved changes, and says when the server is out of reach.
// Its notices never take the focus, so typing goes on.

import { h } from "../dom.js";
import { queue } from "../sync/outbox.js";
import { connection } from "./connection.js";

const HIDDEN = "sumscope:hidden-notice";
const notice = h("div.notice", { role: "status", ariaLabel: "Connection", hidden: true });

/** @param {{parentElement: HTMLElement, setStateValue: import("./connection.js").Setter}} component */
export default function render({ parentElement, setStateValue }) {
  connection.rerun = (mark) => setStateValue("resumed", mark);
  if (notice.parentElement !== parentElement) parentElement.append(notice);
}

/** @param {number} count */
const changes = (count) => `${count.toLocaleString()} ${count === 1 ? "change" : "changes"}`;

/** Returns what the person should know, or "". */
function news() {
  const outboxes = [...queue.outboxes.values()];
  const waiting = outboxes.flatMap((outbox) => outbox.waiting).length;
  const kept = queue.unstored.size ? "The browser's storage is full, so only this tab holds" : "This browser keeps";
  const unsaved = waiting ? ` ${kept} ${changes(waiting)} not yet saved.` : "";
  if (connection.state === "resuming") return "Reconnecting…";
  if (connection.state === "refused") return connection.reason + unsaved;
  if (connection.state === "down") return `${connection.reason} This page carries on when it is back.${unsaved}`;
  const [refusal] = queue.refused.values();
  if (refusal) return `${changes(queue.refused.size)} made earlier could not be saved. ${refusal}`;
  // The view on screen reports on its own outbox.
  const stuck = outboxes.find((outbox) => outbox.problem && outbox.waiting.length && !outbox.listener);
  return stuck
    ? `This browser keeps ${changes(stuck.waiting.length)} made earlier and not yet saved. ${stuck.problem}`
    : "";
}

function draw() {
  const says = news();
  const lasting = connection.state === "up";
  const hide = () => {
    if (queue.refused.size) queue.refused.clear();
    else sessionStorage.setItem(HIDDEN, says);
    draw();
  };
  notice.hidden = !says || (lasting && says === sessionStorage.getItem(HIDDEN));
  notice.dataset.state = connection.state;
  if (says === (notice.firstChild?.textContent ?? "")) return;
  notice.replaceChildren(h("span", {}, says), lasting ? h("button", { onclick: hide }, "Hide") : "");
}

connection.addEventListener("changed", () => {
  if (connection.state === "resuming") queue.sync();
  draw();
});
queue.addEventListener("settled", draw);
// Whoever has gone on labelling no longer expects the move to another paper that they asked for before.
queue.addEventListener("added", () => connection.held.clear());
connection.watch();
