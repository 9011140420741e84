import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";

import { PREFIX, Queue } from "../../../dashboard/web/sync/queue.js";

/** The browser's storage, whose keys are its own properties. */
class Storage {
  #full = false;
  fill() {
    this.#full = true;
  }
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }
  setItem(key, value) {
    if (this.#full) throw new DOMException("", "QuotaExceededError");
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

const unsaved = (storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX));

/** Applies each change once, in the order of arrival. It knows nothing of dates, so the order is the queue's doing. */
class Server {
  up = true;
  applied = new Map();
  values = {};
  requests = [];

  post = async (route, { database, changes }) => {
    this.requests.push({ route, database, changes });
    if (!this.up) throw new Error("down");
    if (database === "another") throw new Error("another database");
    const refused = {};
    for (const change of changes) {
      if (change.bad) refused[change.id] = "bad";
      else if (!this.applied.has(change.id)) {
        this.applied.set(change.id, change);
        this.values[`${route} ${change.field}`] = change.value;
      }
    }
    return { refused, now: this.now, values: { ...this.values } };
  };

  get order() {
    return [...this.applied.values()].map((change) => change.value);
  }
}

function listening(outbox) {
  const seen = { answers: [], failures: 0 };
  outbox.listener = { summaries: [1], received: (answer) => seen.answers.push(answer), failed: () => seen.failures++ };
  return seen;
}

function setUp() {
  const [storage, server] = [new Storage(), new Server()];
  return { storage, server, tab: (clock) => new Queue(storage, server.post, clock) };
}

test("a change is stored before it is sent, and forgotten only once acknowledged", async () => {
  const { storage, server, tab } = setUp();
  const outbox = tab().outbox("db", "/reviews");
  const seen = listening(outbox);
  server.up = false;
  outbox.add({ value: 1 });
  assert.equal(unsaved(storage).length, 1);
  await outbox.sync();
  assert.deepEqual([outbox.problem, outbox.waiting.length, seen.failures], ["down", 1, 1]);
  server.up = true;
  await outbox.sync();
  assert.deepEqual([outbox.problem, outbox.waiting, unsaved(storage), server.order], ["", [], [], [1]]);
});

test("a tab that was already open sends a closed tab's change before its own", async () => {
  const { server, tab } = setUp();
  const [a, b] = [tab(), tab()].map((queue) => queue.outbox("db", "/reviews"));
  server.up = false;
  a.add({ value: "older" });
  await a.sync();
  server.up = true;
  b.add({ value: "newer" });
  await b.sync();
  assert.deepEqual(server.order, ["older", "newer"]);
});

test("what version 0.1 left is sent in order from any page, under the route that it had", async () => {
  const { storage, server, tab } = setUp();
  const left = [
    ["db", "/reviews", 1],
    ["db", "/reviews?settling=a%3Ab", 2],
    ["db", "/reviews", 3],
  ];
  for (const [database, route, made] of left.toReversed()) {
    storage[`sumscope:unsaved:${database}:${route}:id${made}`] = JSON.stringify({ value: made, id: `id${made}`, made });
  }
  await tab().sync();
  assert.deepEqual(
    server.requests.map(({ database, route, changes }) => [database, route, changes[0].made]),
    left,
  );
  assert.deepEqual(unsaved(storage), []);
});

test("another database's changes and damaged entries are kept, and hold up nothing", async () => {
  const { storage, server, tab } = setUp();
  storage[`${PREFIX}another:/reviews:x`] = JSON.stringify({ id: "x", made: 1 });
  storage[`${PREFIX}db:/reviews:y`] = "{";
  storage[`${PREFIX}db:/reviews:z`] = "null";
  const queue = tab();
  queue.outbox("db", "/reviews").add({ value: 1 });
  await queue.sync();
  assert.deepEqual([server.order, unsaved(storage).length], [[1], 3]);
  assert.equal(queue.outbox("another", "/reviews").problem, "another database");
});

test("a refusal reaches the view on screen, or else the queue's own list", async () => {
  const { tab } = setUp();
  const queue = tab();
  const seen = listening(queue.outbox("db", "/reviews"));
  queue.outbox("db", "/reviews").add({ bad: true });
  queue.outbox("db", "/corrections").add({ bad: true });
  await queue.sync();
  assert.deepEqual([Object.values(seen.answers[0].refused), [...queue.refused.values()]], [["bad"], ["bad"]]);
});

test("a change that the full storage cannot take is still sent", async () => {
  const { storage, server, tab } = setUp();
  const queue = tab();
  storage.fill();
  queue.outbox("db", "/reviews").add({ value: 1 });
  assert.equal(queue.unstored.size, 1);
  await queue.sync();
  assert.deepEqual([server.order, queue.unstored.size], [[1], 0]);
});

test("a long backlog goes in several requests, in order", async () => {
  const { server, tab } = setUp();
  const outbox = tab().outbox("db", "/reviews");
  const values = [...Array(250).keys()];
  for (const value of values) outbox.add({ value });
  await outbox.sync();
  assert.deepEqual([server.order, server.requests.length], [values, 3]);
});

test("changes are dated by the server's clock, and never before an earlier one", async () => {
  const { server, tab } = setUp();
  const outbox = tab(() => 1000).outbox("db", "/reviews");
  listening(outbox);
  for (const now of [5000, 2000]) {
    server.now = now;
    await outbox.sync();
    outbox.add({});
    await outbox.sync();
  }
  assert.deepEqual(
    [...server.applied.values()].map((change) => change.made),
    [5000, 5001],
  );
});

/** Mulberry32. */
function seeded(seed) {
  return (below) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) % below;
  };
}

/** The model is a plain object that takes every edit at once. The network delays, reorders and drops at will. */
async function play(seed) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const take = (list) => list.splice(random(list.length), 1)[0];
  const [storage, server] = [new Storage(), new Server()];
  const [model, tabs, network] = [{}, [], []];
  let [time, edits] = [1e6, 0];

  function open() {
    const tab = { route: pick(["/reviews", "/corrections"]) };
    const post = (route, request) =>
      new Promise((resolve, reject) => {
        const sent = structuredClone(request);
        const lose = () => tab.closed || reject(new Error("lost"));
        const deliver = async (late) => {
          const answer = await server.post(route, sent).catch(() => null);
          if (answer && !late) network.push({ deliver: () => tab.closed || resolve(answer), lose });
          else if (!late) lose();
        };
        // A request that the tab has given up on may still arrive.
        const giveUp = () => {
          lose();
          if (random(2)) network.push({ deliver: () => deliver(true), lose() {} });
        };
        network.push({ deliver, lose: giveUp });
      });
    tab.queue = new Queue(storage, post, () => time);
    tab.outbox = tab.queue.outbox("db", tab.route);
    listening(tab.outbox);
    tab.outbox.sync();
    tabs.push(tab);
  }
  const close = () => Object.assign(take(tabs) ?? {}, { closed: true });
  function edit() {
    const tab = pick(tabs);
    if (!tab) return;
    const change = { field: random(3), value: ++edits };
    model[`${tab.route} ${change.field}`] = change.value;
    tab.outbox.add(change);
  }
  const reload = () => close() && open();
  const deliver = () => take(network)?.deliver();
  const lose = () => take(network)?.lose();
  const retry = () => void pick(tabs)?.queue.sync();
  const outage = () => Object.assign(server, { up: random(3) > 0 });
  const steps = [edit, edit, edit, deliver, deliver, deliver, deliver, retry, lose, outage, open, close, reload];

  open();
  for (let step = 0; step < 120; step++) {
    time += random(7) - 2; // the clock stands still and steps back too
    await pick(steps)();
    await turn();
    const kept = unsaved(storage).map((key) => JSON.parse(storage[key]).value);
    assert.equal(new Set([...server.order, ...kept]).size, edits, `seed ${seed}: an edit is lost`);
  }

  server.up = true;
  if (!tabs.length) open();
  for (let round = 0; round < 2; round++) {
    for (const tab of tabs) tab.queue.sync();
    for (await turn(); network.length; await turn()) await deliver();
  }
  assert.deepEqual(server.values, model, `seed ${seed}`);
  assert.deepEqual([server.applied.size, unsaved(storage)], [edits, []], `seed ${seed}`);
  for (const { outbox } of tabs) assert.deepEqual([outbox.waiting, outbox.problem], [[], ""], `seed ${seed}`);
}

test("after any sequence of edits, tabs, reloads and outages, the server holds each field's last edit", async () => {
  for (let seed = 1; seed <= 200; seed++) await play(seed);
});
