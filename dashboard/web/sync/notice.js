// Says when the server is out of reach, or earlier changes are not saved. It never takes the focus, so typing goes on.

import { ABOVE_DIALOGS, h } from "../dom.js";
import { queue } from "./outbox.js";
import { server } from "./server.js";

const HIDDEN = "sumscope:hidden-notice";

export const notice = h("div.notice", { role: "status", ariaLabel: "Connection", hidden: true, ...ABOVE_DIALOGS });

/** @param {number} count */
const changes = (count) => `${count.toLocaleString()} ${count === 1 ? "change" : "changes"}`;

/** Returns what the person should know, or "". */
function news() {
  const outboxes = [...queue.outboxes.values()];
  const waiting = outboxes.flatMap((outbox) => outbox.waiting).length;
  const kept = queue.unstored.size ? "The browser's storage is full, so only this tab holds" : "This browser keeps";
  const unsaved = waiting ? ` ${kept} ${changes(waiting)} not yet saved.` : "";
  const { problem } = server;
  if (problem) return `${problem.message}${problem.refused ? "" : " This page carries on when it is back."}${unsaved}`;
  const [refusal] = queue.refused.values();
  if (refusal) return `${changes(queue.refused.size)} made earlier could not be saved. ${refusal}`;
  // The view on screen reports on its own outbox.
  const stuck = outboxes.find((outbox) => outbox.problem && outbox.waiting.length && !outbox.listener);
  return stuck ? `${kept} ${changes(stuck.waiting.length)} made earlier and not yet saved. ${stuck.problem}` : "";
}

function draw() {
  const says = news();
  const hide = () => {
    if (queue.refused.size) queue.refused.clear();
    else sessionStorage.setItem(HIDDEN, says);
    draw();
  };
  notice.hidden = !says || (!server.problem && says === sessionStorage.getItem(HIDDEN));
  if (says === (notice.firstChild?.textContent ?? "")) return;
  notice.replaceChildren(h("span", {}, says), server.problem ? "" : h("button", { onclick: hide }, "Hide"));
}

server.addEventListener("changed", () => queue.sync());
queue.addEventListener("settled", draw);
