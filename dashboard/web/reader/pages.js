// Fetches a list's pages, and keeps those that are a move away.

import { identity, only, VIEW } from "../address.js";
import { request } from "../sync/server.js";

const KEPT = 12;

export class Pages {
  /** @type {Map<string, Promise<Api.Page | null>>} The one that was wanted longest ago first. */
  #kept = new Map();

  /** @param {string} route @param {Api.Address} sent It goes with every request. */
  constructor(route, sent = {}) {
    this.route = route;
    this.sent = sent;
  }

  /**
   * @param {Api.Address} address
   * @param {Api.Page} [held] Its paper is not sent again.
   * @returns {Promise<Api.Page>}
   */
  async fetch(address, held) {
    const url = this.url("", { ...address, known: held?.key ? [held.key] : [] });
    const page = await request(url, { patient: held?.pending });
    return page.key && !page.paper ? { ...page, paper: held?.paper } : page;
  }

  /** @type {(path: string, address: Api.Address) => string} */
  url = (path, address) => `${this.route}${path}?${identity({ ...address, ...this.sent, ...only({}, VIEW) })}`;

  /** @param {Api.Address} address Returns its page if that was fetched before, and so may be out of date. */
  kept(address) {
    return this.#kept.get(this.url("", address));
  }

  /**
   * @param {Api.Address} address
   * @param {Api.Page} [page] Without it, the page is fetched unless it is kept.
   */
  keep(address, page) {
    const key = this.url("", address);
    const coming = page ? Promise.resolve(page) : (this.kept(address) ?? this.fetch(address).catch(() => null));
    this.#kept.delete(key);
    this.#kept.set(key, coming);
    for (const old of [...this.#kept.keys()].slice(0, -KEPT)) this.#kept.delete(old);
    return coming;
  }

  clear() {
    this.#kept.clear();
  }
}
