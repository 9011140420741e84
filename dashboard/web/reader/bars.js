// The bars above and below a paper: its title and the ways on from it; who is answering, and whether that is saved.

import { h, key } from "../dom.js";
import { annotator, askName } from "../sync/annotator.js";
import { request } from "../sync/server.js";
import { showGuidelines, showHelp } from "./help.js";
import { actionView } from "./message.js";
import { Toolbar } from "./toolbar.js";

/** @import {Shell} from "./shell.js" */

export class Header {
  #drawn = "";

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.toolbar = new Toolbar(shell);
    this.title = h("h1.title", { dir: "auto" });
    this.notices = h("div.notices");
    this.progress = h("span.faint");
    this.bar = h("progress", { ariaLabel: "Progress" });
    this.place = h("span.place");
    const read = () => showGuidelines(shell.root, shell.page.terms?.guidelines);
    this.guidelines = h("button", { onclick: read }, "Guidelines");
    this.skip = h("button", { onclick: () => shell.skip(), title: "Leave this paper to somebody else" }, "Skip");
    this.onward = h("button", { onclick: () => shell.onward() });
    /** @type {(move: "next" | "previous", ariaLabel: string, sign: string) => HTMLElement} */
    const arrow = (move, ariaLabel, sign) =>
      h("button", { onclick: () => shell.move(move), "data-repeats": "", ariaLabel, title: ariaLabel }, sign);
    const turning = h(
      "span.turning",
      {},
      arrow("previous", "Previous paper", "←"),
      this.place,
      arrow("next", "Next paper", "→"),
    );
    this.keys = h("button", { onclick: () => this.help(), ariaLabel: "Keys and marks", title: "Keys and marks" }, "?");
    const counting = h("span.progress", {}, this.progress, this.bar);
    this.nav = h("nav", { hidden: true }, counting, this.guidelines, this.skip, this.onward, turning, this.keys);
    this.elements = [h("header.head", {}, this.toolbar.element, this.title, this.nav), this.notices];
  }

  help() {
    if (!this.keys.hidden) showHelp(this.shell.root, this.shell.page.terms?.types);
  }

  /** Draws what only a new page changes. */
  turn() {
    const { page } = this.shell;
    const { paper, terms, progress, notices = [] } = page;
    this.toolbar.draw(page);
    this.title.textContent = this.title.title = paper?.title ?? "";
    this.nav.hidden = !progress;
    this.guidelines.hidden = !terms?.guidelines;
    this.skip.hidden = !terms?.annotator;
    this.keys.hidden = !terms?.types.length;
    const place = progress?.position ?? null;
    this.place.textContent = `${place === null ? "–" : (place + 1).toLocaleString()} of ${progress?.papers.toLocaleString()}`;
    if (this.#drawn === JSON.stringify([notices, terms])) return;
    this.#drawn = JSON.stringify([notices, terms]);
    const [letter, label] = this.keys.hidden
      ? ["G", "Next open"]
      : ["N", terms?.whole ? `Done, next${terms.annotator ? " paper" : ""}` : "Next unreviewed"];
    this.onward.replaceChildren(key(letter), label);
    const lines = notices.map(({ text, error, action }) => {
      const way = action && actionView(action, (change) => this.shell.go(change));
      return h(error ? "p.warning" : "p", { role: error ? "alert" : "note" }, text, way);
    });
    this.notices.replaceChildren(...lines);
  }

  draw() {
    const { page, work } = this.shell;
    if (!page.progress) return;
    const { progress } = page;
    const [done, total, skipped] = [
      progress.done + work.done,
      progress.total + work.total,
      progress.skipped + work.skipped,
    ];
    Object.assign(this.bar, { max: total || 1, value: done });
    this.progress.textContent = `${done.toLocaleString()} of ${total.toLocaleString()} ${progress.unit}${skipped ? `, ${skipped} skipped` : ""}`;
    this.skip.disabled = work.done || !work.unjudged.length;
  }
}

export class Standing {
  warning = "";

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.says = h("span.says", { role: "status" });
    this.undo = h("button", { onclick: () => shell.body?.undo(), "data-repeats": "" }, key("Z"), "Undo");
    this.name = h("button.name", { onclick: () => this.askName() });
    this.signOut = h("button", { onclick: () => this.#signOut() }, "Sign out");
    this.saved = h("span.saved", { role: "status" });
    const standing = h("span.standing", {}, this.undo, this.name, this.signOut, this.saved);
    this.element = h("footer.tools", { hidden: true }, this.says, standing);
  }

  /** @param {() => void} [then] */
  askName(then) {
    askName(this.shell.root, () => {
      then?.();
      this.shell.draw();
      this.shell.pages.clear();
      this.shell.refresh(); // the progress is the person's own
    });
  }

  /** @param {() => void} act It is done once the person has given a name. */
  named(act) {
    if (annotator()) act();
    else this.askName(act);
  }

  async #signOut() {
    const { shell } = this;
    shell.body?.flush();
    await shell.outbox.sync();
    if (shell.outbox.waiting.length) return; // the bar says why they are not saved
    try {
      await request("/sign-out", { method: "POST" });
      shell.shutOut("You are signed out, and all your answers are saved. Your link signs you in again.");
      new BroadcastChannel("sumscope-queues").postMessage("signed out");
    } catch (error) {
      shell.warn(`${/** @type {Error} */ (error).message} You are still signed in.`);
    }
  }

  draw() {
    const { page, outbox, reviews, body } = this.shell;
    const { problem = "", waiting = [] } = outbox ?? {};
    const trouble =
      problem && waiting.length && `${problem} Your changes are kept in this browser, and sent when it works again.`;
    const warning = trouble || reviews?.refusal || this.warning;
    this.says.textContent = this.says.title = warning || (page.paper && body?.hint) || "";
    this.says.classList.toggle("ss-warning", Boolean(warning));
    this.element.hidden = !page.terms && !(page.paper && this.says.textContent);

    const status = () => {
      if (!page.terms) return ["", ""];
      if (outbox.preview) return ["saving", "Preview"];
      if (problem) return ["failed", waiting.length ? `Not saved (${waiting.length})` : "No connection"];
      if (reviews?.refusal) return ["failed", "Not saved"];
      if (waiting.length || body?.typing) return ["saving", "Saving…"];
      return ["saved", "✓ Saved"];
    };
    [this.saved.dataset.state, this.saved.textContent] = status();
    const given = page.terms?.annotator;
    this.name.textContent = annotator();
    this.name.title = given ?? "Change the annotator's name";
    Object.assign(this.name, { hidden: !page.terms || outbox.preview || !annotator(), disabled: Boolean(given) });
    this.signOut.hidden = !page.terms?.invited;
    Object.assign(this.undo, { hidden: !reviews, disabled: !reviews?.history(annotator()).length });
  }
}
