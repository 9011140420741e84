// Requests to the server, and whether it answers them.

const TIMEOUT_MS = 40000; // longer than the server waits for the database
const WATCH_MS = 2000;

export class ServerError extends Error {
  /** @param {Response} [response] @param {string} [message] */
  constructor(response, message = "The server cannot be reached.") {
    super(message);
    this.refused = response?.status === 403;
  }
}

/**
 * Returns a route's answer. It rejects with a ServerError, whose message is for the person.
 * @param {string} url
 * @param {{method?: string, body?: unknown, patient?: boolean}} options A `patient` request may wait for a model.
 * @returns {Promise<any>}
 */
export async function request(url, { body, method = body ? "POST" : "GET", patient = false } = {}) {
  let error = new ServerError();
  try {
    const signal = patient ? null : AbortSignal.timeout(TIMEOUT_MS);
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) });
    if (response.ok) return await response.json();
    if (response.status === 500) error = new ServerError(response, "The server failed. Its log says why.");
    else if (response.headers.get("content-type")?.startsWith("text/plain")) {
      error = new ServerError(response, await response.text());
    }
  } catch {
    // No answer came, or a proxy's own page did.
  }
  throw error;
}

/** Sends "changed" when the server goes, comes back, or has other papers or results. */
class Server extends EventTarget {
  /** @type {ServerError | null} */
  problem = null;
  edition = "";

  async watch() {
    const { edition, problem } = this;
    try {
      if (!document.hidden) Object.assign(this, await request("/api/edition"), { problem: null });
    } catch (error) {
      this.problem = /** @type {ServerError} */ (error);
    }
    const changed = (edition && edition !== this.edition) || problem?.message !== this.problem?.message;
    if (changed) this.dispatchEvent(new Event("changed"));
    setTimeout(() => this.watch(), WATCH_MS);
  }
}

export const server = new Server();
