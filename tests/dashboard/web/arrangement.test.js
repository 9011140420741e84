import assert from "node:assert/strict";
import { test } from "node:test";
import { Arrangement } from "../../../dashboard/web/reader/arrangement.js";

const text = (name, length = 2000) => ({ name, text: { content: "x".repeat(length) } });

function arranged(summaries = ["a", "b", "c", "d"].map((name) => text(name))) {
  const arrangement = new Arrangement();
  arrangement.texts = [{ ...text("ref"), reference: true }, ...summaries];
  const shown = (room) => {
    const { source, texts } = arrangement.shown(room);
    return [...(source ? ["source"] : []), ...texts.map((one) => one.name)].join(" ");
  };
  const open = (name, room) => arrangement.open(arrangement.texts.find((one) => one.name === name) ?? name, room);
  return { arrangement, shown, open };
}

test("less room shows fewer texts, and always the best summary", () => {
  const shown = ["wide", "medium", "narrow", "phone"].map(arranged().shown);
  assert.deepEqual(shown, ["source ref a b", "source a b", "source a", "a"]);
});

test("whatever is opened is on screen, in any room", () => {
  for (const room of ["wide", "medium", "narrow", "phone"]) {
    const { shown, open } = arranged();
    for (const name of ["d", "ref", "c", "source", "a", "ref", "b"]) {
      open(name, room);
      assert.ok(shown(room).split(" ").includes(name), `${name} in ${room}`);
    }
  }
});

test("the left column stays while the right one changes, until they are exchanged", () => {
  const { arrangement, shown, open } = arranged();
  open("d", "wide");
  assert.equal(shown("wide"), "source ref a d");
  arrangement.swap();
  open("c", "wide");
  assert.equal(shown("wide"), "source ref d c");
});

test("a view comes back from its address, where an unknown system gives way to the best", () => {
  const [first, second] = [arranged(), arranged()];
  first.open("c", "wide");
  Object.assign(first.arrangement, { enlarged: true, diff: true });
  second.arrangement.view = first.arrangement.view;
  assert.deepEqual([second.shown("wide"), second.arrangement.diff], ["source ref c", true]);
  second.arrangement.view = { show: ["gone", "d"], layout: ["nonsense"] };
  assert.equal(second.shown("wide"), "source ref d a");
});

test("a system with no summary of this paper does not take a column", () => {
  assert.equal(arranged([{ name: "failed" }, text("b"), text("c")]).shown("wide"), "source ref b c");
});

test("titles are listed even when one of them runs on", () => {
  const { arrangement } = arranged([text("a", 80), text("b", 90), text("c", 900), text("d", 70)]);
  assert.equal(arrangement.layout("wide"), "list");
});

test("the current summary is on screen after a change from titles to abstracts", () => {
  const { arrangement, open } = arranged(["a", "b", "c"].map((name) => text(name, 80)));
  open("c", "wide");
  arrangement.turnTo(arranged().arrangement.texts, "wide");
  assert.equal(arrangement.current.name, "a");
});

test("two raters' verdicts and the settled one stand in one row, and one at a time in a narrow window", () => {
  const raters = ["rater-1", "rater-2"].map((name) => ({ ...text(name), rater: {} }));
  const arrangement = new Arrangement();
  arrangement.turnTo([{ ...text("Reference"), reference: true }, ...raters, text("Settled")], "wide");
  assert.deepEqual([arrangement.layout("wide"), arrangement.tiles("wide")], ["grid", 4]);
  assert.equal(arrangement.layout("narrow"), "columns");
});
