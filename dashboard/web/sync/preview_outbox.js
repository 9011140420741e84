// An outbox that sends nothing, so that a study's owner can try its queue. Changes show until the page is left.

import { newId } from "./queue.js";

export class PreviewOutbox {
  preview = true;
  database = newId();
  name = this.database;
  problem = "";
  /** @type {Record<string, any>[]} */
  waiting = [];
  /** @type {import("./queue.js").Listener | null} */
  listener = null;

  /** @param {Record<string, any>} change */
  add(change) {
    this.waiting.push(change);
  }

  async sync() {}
}
