import assert from "node:assert/strict";
import { test } from "node:test";
import { ActiveTime } from "../../../dashboard/web/sync/active_time.js";

test("active time leaves out a long pause and the time spent in another window", () => {
  let now = 0;
  const time = new ActiveTime(() => now);
  now += 4000;
  time.leave();
  now += 30000;
  time.touch();
  now += 600000;
  assert.equal(time.take(), 4 + 60);
  now += 1500;
  assert.equal(time.take(), 1.5);
});
