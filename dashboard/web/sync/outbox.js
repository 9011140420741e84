// This tab's queue of unsaved changes, joined to the browser's storage, the network and the other tabs.

import { PreviewOutbox } from "./preview_outbox.js";
import { PREFIX, Queue } from "./queue.js";
import { request } from "./server.js";

export { newId } from "./queue.js";

const RETRY_MS = 2000;

export const queue = new Queue(localStorage, (route, body) => request(route, { body }));

export const Outbox = {
  /**
   * Returns the outbox for a route of a database or an invitation. It outlives the paper on screen.
   * With no route, it is one that stores nothing.
   * @param {string} database
   * @param {string} route
   */
  of: (database, route) => (route ? queue.outbox(database, route) : new PreviewOutbox()),
};

const outboxes = () => [...queue.outboxes.values()];

let retry = 0;
queue.addEventListener("settled", () => {
  clearTimeout(retry);
  const owed = outboxes().some(({ problem, waiting, listener }) => waiting.length || (problem && listener));
  if (owed) retry = window.setTimeout(() => queue.sync(), RETRY_MS);
});

addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && queue.sync(...outboxes()));
addEventListener("online", () => queue.sync());
addEventListener("beforeunload", (event) => {
  const failing = outboxes().some(({ problem, waiting, listener }) => problem && waiting.length && listener);
  if (failing || queue.unstored.size) event.preventDefault();
});

queue.sync();
