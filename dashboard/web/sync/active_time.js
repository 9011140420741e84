// Measures the time that a person spends working: with the page in front of them, and not idle.

const IDLE_MS = 60000; // a pause counts for this long at most, since reading needs no input

export class ActiveTime {
  #total = 0;
  /** @type {number | null} When the person last did something, or null while they are elsewhere. */
  #last;
  #clock;

  /** @param {() => number} clock in milliseconds */
  constructor(clock) {
    this.#clock = clock;
    this.#last = clock();
  }

  /** Notes that the person is here now. */
  touch() {
    const now = this.#clock();
    if (this.#last !== null) this.#total += Math.min(now - this.#last, IDLE_MS);
    this.#last = now;
  }

  /** Notes that the person has gone to another tab or window. */
  leave() {
    this.touch();
    this.#last = null;
  }

  /** Returns the active seconds since the last call. */
  take() {
    this.touch();
    const seconds = Math.round(this.#total) / 1000;
    this.#total = 0;
    return seconds;
  }
}

export const activeTime = new ActiveTime(() => performance.now());

for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "focus"]) {
  globalThis.addEventListener?.(name, () => document.hasFocus() && activeTime.touch(), {
    capture: true,
    passive: true,
  });
}
globalThis.addEventListener?.("blur", () => activeTime.leave());
globalThis.addEventListener?.("visibilitychange", () => document.hidden && activeTime.leave());
