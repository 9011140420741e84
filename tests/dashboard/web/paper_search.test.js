import assert from "node:assert/strict";
import { test } from "node:test";
import { findHits } from "../../../dashboard/web/text/paper_search.js";

test("a search ignores case, accents and line breaks, and counts code points", () => {
  assert.deepEqual(findHits("🧪 Naïve\nmice (5%); naive mice", " NAIVE  mice"), [
    { start: 2, end: 12 },
    { start: 19, end: 29 },
  ]);
  assert.deepEqual(findHits("mice (5%)", "(5%"), [{ start: 5, end: 8 }]);
  assert.deepEqual(findHits("mice", " "), []);
});
