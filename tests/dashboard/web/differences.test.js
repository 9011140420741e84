import assert from "node:assert/strict";
import { test } from "node:test";
import { differences, MOST_WORDS } from "../../../dashboard/web/text/differences.js";

const quoted = (...texts) =>
  differences(...texts).map((spans, side) =>
    spans.map(({ start, end }) => Array.from(texts[side]).slice(start, end).join("")),
  );

test("case and spacing make no difference", () => {
  assert.deepEqual(quoted("Mice ran (fast).", "mice  ran ( fast ) ."), [[], []]);
});

test("a number and a sign differ whole, at offsets in code points", () => {
  assert.deepEqual(quoted("🧪 𝛼 rose by 1.25 mg at p < 0.05", "🧪 𝛼 rose by 1.75 mg at p > 0.05"), [
    ["1.25", "<"],
    ["1.75", ">"],
  ]);
});

test("words that only one text has are marked only there", () => {
  assert.deepEqual(quoted("It did not ever work.", "It did work."), [["not ever"], []]);
  assert.deepEqual(quoted("", "All new"), [[], ["All new"]]);
});

test("a chance word in unrelated sentences does not split them", () => {
  assert.deepEqual(quoted("Rats ate the corn", "We dosed the mice"), [["Rats ate the corn"], ["We dosed the mice"]]);
});

test("Chinese is compared by character", () => {
  assert.deepEqual(quoted("剂量增加了", "剂量减少了"), [["增加"], ["减少"]]);
});

test("a text past the limit is not compared", () => {
  assert.equal(differences("word ".repeat(MOST_WORDS + 1), "word"), null);
});
