import assert from "node:assert/strict";
import { test } from "node:test";
import { Requests } from "../../../dashboard/web/reader/requests.js";

function started() {
  const sent = [];
  const requests = new Requests(
    (request) => sent.push(request.go),
    () => String(sent.length),
  );
  return { sent, requests };
}

test("every move is sent, each after the answer to the one before", () => {
  const { sent, requests } = started();
  for (const go of ["next", "next", "previous"]) requests.add(go);
  requests.answered("earlier");
  assert.deepEqual(sent, ["next"]);
  for (const id of ["0", "0", "1"]) requests.answered(id);
  assert.deepEqual([sent, requests.moving], [["next", "next", "previous"], true]);
  requests.answered("2");
  assert.equal(requests.moving, false);
});

test("settings alone are no move, and travel with one that is waiting", () => {
  const { sent, requests } = started();
  requests.add(null);
  requests.add(null);
  assert.equal(requests.moving, false);
  requests.add("next");
  requests.add(null);
  for (const id of ["0", "1"]) requests.answered(id);
  assert.deepEqual(sent, [null, "next"]);
});

test("abandoned moves are never sent", () => {
  const { sent, requests } = started();
  requests.add("next");
  requests.add("next");
  requests.abandon();
  requests.answered("0");
  assert.deepEqual([sent, requests.moving], [["next"], false]);
});
