import { memoryTracer, runAgent } from "@spanreel/runtime";
import { deriveRun } from "@spanreel/trace/derive";
import { expect, onTestFinished, test, vi } from "vitest";
import { answerCache, reject, scriptedModel } from "../index.ts";
import { call, play, spy } from "../testing/fixtures.ts";

const QUESTION = "What is the total of order 4417?";
const REWORDED = "Can you tell me the total of order 4417, please?";
const lookUp = call("get_order", { id: 4417 });
const ANSWER = "It is $31.50.";

/** A script that is empty shows a hit, since a scripted model fails on a call that it does not expect. */
function shop(options = {}, more = {}) {
  const order = { total: "$31.50" };
  const read = spy("get_order", () => order, { effect: "read" });
  const tools = [read, spy("refund", undefined, { effect: "write" }), spy("ping")];
  const config = { tools, answerCache: answerCache(options), ...more };
  const ask = (task, script, run = {}, changes = {}) =>
    play({ ...config, ...changes }, task, script, { userId: "ann", ...run });
  return { order, read, config, ask };
}

function skip(seconds) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + seconds * 1000 });
  onTestFinished(() => vi.useRealTimers());
}

test("a reworded question is answered with no model, once the reads give what they gave", async () => {
  const { ask, read } = shop();
  const first = await ask(QUESTION, [lookUp, ANSWER]);
  const { summary } = await ask(REWORDED, []);
  expect(summary).toMatchObject({
    status: "ok",
    answer: ANSWER,
    model: "answer-cache",
    inputTokens: 0,
    costUsd: 0,
    findings: [],
    metadata: { cachedFrom: first.traceId },
  });
  expect(read.calls).toHaveLength(2);
});

test("when a read gives something else, the model goes on from there, and its answer is kept", async () => {
  const { ask, order } = shop();
  await ask(QUESTION, [lookUp, ANSWER]);
  order.total = "$40";
  const { told, answer } = await ask(QUESTION, ["It is $40."]);
  expect([told, answer]).toEqual([expect.stringContaining("$40"), "It is $40."]);
  expect((await ask(QUESTION, [])).answer).toBe("It is $40.");
});

test("a guard that now rejects the read keeps the old answer back", async () => {
  const { ask } = shop({ trustReadsSeconds: 60 });
  await ask(QUESTION, [lookUp, ANSWER]);
  const guards = { access: () => reject("No access.") };
  expect((await ask(QUESTION, ["I may not look."], {}, { guards })).answer).toBe("I may not look.");
});

test("trusted reads are marked as cached in the trace, and run again after a write by anyone", async () => {
  const { ask, read, config } = shop({ trustReadsSeconds: 60 });
  await ask(QUESTION, [lookUp, ANSWER]);
  const tracer = memoryTracer();
  await runAgent(
    { name: "test", ...config },
    REWORDED,
    { userId: "ann", model: scriptedModel([]) },
    { tracer },
  );
  expect(deriveRun(tracer.spans)).toMatchObject({
    answer: ANSWER,
    costUsd: 0,
    steps: [{ text: REWORDED }, { model: "answer-cache" }, { cacheHit: true }, { text: ANSWER }],
  });
  expect(read.calls).toHaveLength(1);
  await ask("Refund order 4417", [call("refund", { id: 4417 }), "Refunded."], { userId: "bob" });
  await ask(QUESTION, []);
  expect(read.calls).toHaveLength(2);
});

test("a planned run is answered too", async () => {
  const { ask } = shop({}, { planner: true });
  const goal = JSON.stringify({ met: true, reason: "Found." });
  await ask(QUESTION, [JSON.stringify({ subtasks: ["Look"] }), lookUp, ANSWER, goal, ANSWER]);
  expect((await ask(REWORDED, [])).answer).toBe(ANSWER);
});

test.each([
  ["another number", "What is the total of order 4471?", {}, {}],
  ["another user", QUESTION, { userId: "bob" }, {}],
  ["other metadata", QUESTION, { metadata: { tenant: "b" } }, {}],
  ["a later turn", QUESTION, { history: [{ role: "user", parts: [{ type: "text", content: "Hi" }] }] }, {}],
  ["another prompt", QUESTION, {}, { system: "Answer in French." }],
  ["other tools", QUESTION, {}, { tools: [] }],
])("%s is no hit", async (_, task, run, changes) => {
  const { ask } = shop();
  await ask(QUESTION, [lookUp, ANSWER]);
  expect((await ask(task, ["Fresh."], run, changes)).answer).toBe("Fresh.");
});

const flag = { kind: "always", mode: "hijack", check: () => [{ message: "Flagged.", steps: [0] }] };

test.each([
  ["wrote", [call("refund"), "Hm."], {}, {}],
  ["called a tool of unknown effect", [call("ping"), "Hm."], {}, {}],
  ["had a call rejected", [call("get_ordr"), "Hm."], {}, {}],
  ["was stopped", [lookUp], {}, { limits: { iterations: 1 } }],
  ["was flagged", ["Hm."], {}, { detection: { policy: "record", detectors: [flag] } }],
  ["had no user", ["Hm."], { userId: undefined }, {}],
])("a run that %s is not kept", async (_, script, run, changes) => {
  const { ask } = shop();
  await ask(QUESTION, script, run, changes);
  expect((await ask(QUESTION, ["Fresh."], run)).answer).toBe("Fresh.");
});

test("a long task is left alone", async () => {
  const { ask } = shop();
  const task = `${QUESTION} ${"?".repeat(1000)}`;
  await ask(task, [lookUp, ANSWER]);
  expect((await ask(task, ["Fresh."])).answer).toBe("Fresh.");
});

test("an answer grows old, however often it is asked for", async () => {
  const { ask } = shop({ keepSeconds: 100 });
  await ask(QUESTION, [lookUp, ANSWER]);
  skip(60);
  await ask(QUESTION, []);
  skip(60);
  expect((await ask(QUESTION, ["Fresh."])).answer).toBe("Fresh.");
});

test.each([
  [
    "agrees",
    async () => [
      [1, 0],
      [1, 0.1],
    ],
    [],
  ],
  [
    "disagrees",
    async () => [
      [1, 0],
      [0, 1],
    ],
    ["Fresh."],
  ],
  ["fails", () => Promise.reject(new Error("No model.")), ["Fresh."]],
])("an embedding that %s has the last word", async (_, embed, script) => {
  const { ask } = shop({ embed });
  await ask(QUESTION, [lookUp, ANSWER]);
  expect((await ask(REWORDED, script)).answer).toBe(script[0] ?? ANSWER);
});
