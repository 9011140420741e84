// The tab's connection to Streamlit: whether it is up, why it is not, and the actions that wait for it.
//
// A restarted server knows none of the page's controls, and would ignore the first one used. So after every break
// the page is run once, and actions are held until that run has ended.

import { UNREACHABLE } from "../sync/outbox.js";

const HOST_CONFIG = "/_stcore/host-config";
const WATCH_MS = 100;
const ASK_MS = 1500;
export const START_MS = 500; // by then the run that one of Streamlit's controls asks for has begun
const OURS = "[data-testid^=stBidiComponent]";

/** @typedef {(name: string, value: unknown) => void} Setter */
/** @typedef {{key: string, setTriggerValue: Setter, setStateValue: Setter}} Component */

const app = () => document.querySelector("[data-testid=stApp]");
const isOpen = () => app()?.getAttribute("data-test-connection-state") === "CONNECTED";
export const isRunning = () => app()?.getAttribute("data-test-script-state") !== "notRunning";
/** @param {number} ms */
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

class Connection extends EventTarget {
  /** @type {"up" | "down" | "refused" | "resuming"} */
  state = "up";
  /** The server's own words for a refusal. */
  reason = "";
  /** @type {(mark: string) => void} Runs the page again, which then shows `mark` in a data-resumed attribute. */
  rerun = () => {};
  /** @type {Map<string, () => void>} The last action of each name. */
  held = new Map();

  watch() {
    const observer = new MutationObserver(() => this.state === "up" && !isOpen() && this.#recover());
    observer.observe(app() ?? document.body, { attributeFilter: ["data-test-connection-state"] });
  }

  async #recover() {
    do {
      this.#become("down");
      for (let asked = 0; !isOpen(); await pause(WATCH_MS)) {
        if (Date.now() - asked < ASK_MS) continue;
        asked = Date.now();
        this.#askWhy();
      }
      this.#become("resuming");
      const mark = String(Date.now());
      this.rerun(mark);
      while (isOpen() && (isRunning() || !document.querySelector(`[data-resumed="${mark}"]`))) await pause(WATCH_MS);
    } while (!isOpen());
    this.#become("up");
    for (const action of this.held.values()) action();
    this.held.clear();
  }

  async #askWhy() {
    const response = await fetch(HOST_CONFIG, { signal: AbortSignal.timeout(ASK_MS * 4) }).catch(() => null);
    const refusal = response?.status === 403 ? await response.text() : "";
    if (!isOpen()) this.#become(refusal ? "refused" : "down", refusal);
  }

  /**
   * @param {Connection["state"]} state
   * @param {string} [reason]
   */
  #become(state, reason) {
    this.state = state;
    this.reason = reason || UNREACHABLE;
    document.documentElement.dataset.connection = state;
    this.dispatchEvent(new Event("changed"));
  }
}

export const connection = new Connection();

/** @type {Promise<void> | null} Ends with the run that one of Streamlit's own controls may have asked for. */
let controlRun = null;
let usedAt = 0;

async function untilAnswered() {
  do await pause(WATCH_MS);
  while (isOpen() && (Date.now() - usedAt < START_MS || isRunning()));
  controlRun = null;
}

for (const [action, controls] of Object.entries({ click: "button, label, [role=option]", keydown: "input" })) {
  /** @param {Event} event */
  const used = ({ target }) => {
    if (!(target instanceof Element) || !target.closest(controls) || target.closest(OURS)) return;
    usedAt = Date.now();
    controlRun ??= untilAnswered();
  };
  addEventListener(action, used, { capture: true });
}

/**
 * Returns a component's arguments with setters that hold their value while the connection is down, and until a choice
 * in one of Streamlit's controls has reached the address. A value sent sooner would carry the old address and undo it.
 * @template {Component} T
 * @param {T} component
 * @returns {T}
 */
export function holdingActions(component) {
  /** @type {(set: Setter) => Setter} */
  const holding = (set) => async (name, value) => {
    if (controlRun) await controlRun;
    if (connection.state === "up") set(name, value);
    else connection.held.set(`${component.key}:${name}`, () => set(name, value));
  };
  const { setTriggerValue, setStateValue } = component;
  return { ...component, setTriggerValue: holding(setTriggerValue), setStateValue: holding(setStateValue) };
}
