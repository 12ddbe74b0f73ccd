import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineAgent, scriptedModel, tool, withJsonActions } from "../index.ts";
import { call, play, spy, times } from "../testing/fixtures.ts";

test("calls a tool with parsed arguments, and answers", async () => {
  const add = tool({
    name: "add",
    description: "Adds.",
    parameters: z.object({ a: z.number().describe("a"), b: z.number().default(2).describe("b") }),
    execute: ({ a, b }) => a + b,
  });
  const { status, answer, told, summary } = await play({ tools: [add] }, "Add", [
    call("add", { a: 40 }),
    "It is 42.",
  ]);
  expect({ status, answer }).toEqual({ status: "ok", answer: "It is 42." });
  expect(told).toContain("42");
  expect(summary).toMatchObject({ modelCalls: 2, toolCalls: 1, modes: [] });
});

test("an empty reply is asked for again, once", async () => {
  expect(await play({}, "Hello", ["", "Hi."])).toMatchObject({ status: "ok", answer: "Hi." });
  expect(await play({}, "Hello", ["", " "])).toMatchObject({ status: "stopped", stopReason: "gave-up" });
});

test("reads run side by side and keep the model's order; writes run one at a time", async () => {
  const ended = [];
  const wait = ({ ms }) => setTimeout(ms).then(() => ended.push(ms));
  const tools = [spy("read", wait, { effect: "read" }), spy("write", wait, { effect: "write" })];
  const both = (name) => [call(name, { ms: 60 }), call(name, { ms: 1 })];
  const { stepsOf } = await play({ tools }, "Read and write", [both("read"), both("write"), "Done."]);
  expect(ended).toEqual([1, 60, 60, 1]);
  expect(stepsOf("tool").map((step) => step.arguments.ms)).toEqual([60, 1, 60, 1]);
});

test.each([
  [{ limits: { iterations: 3 } }, 3],
  [{ limits: { tokens: 2000 } }, 2],
  [{ limits: { costUsd: 0.004 }, prices: { scripted: { input: 1, output: 1 } } }, 4],
])("stops at a limit: %j", async (config, modelCalls) => {
  const script = (_, n) => ({ calls: [call("read", { n })], usage: { inputTokens: 1000, outputTokens: 1 } });
  const { summary } = await play({ ...config, tools: [spy("read", ({ n }) => n)] }, "Read", script);
  expect(summary).toMatchObject({ status: "stopped", stopReason: "limit", modelCalls });
});

test("an abort ends the run though the tool ignores it", async () => {
  const stop = new AbortController();
  const hang = spy("hang", () => new Promise(() => stop.abort()));
  const result = await play({ tools: [hang] }, "Wait", [call("hang")], { signal: stop.signal });
  expect(result).toMatchObject({ status: "stopped", stopReason: "aborted" });
});

test("a model that fails is an outcome, and one that gives up says why", async () => {
  expect(await play({}, "Hi", [new Error("overloaded")])).toMatchObject({
    status: "error",
    message: "overloaded",
  });
  const gaveUp = await play({ tools: [spy("read")] }, "Find it", [
    call("give_up", { reason: "It is not there." }),
  ]);
  expect(gaveUp).toMatchObject({ stopReason: "gave-up", message: "It is not there." });
});

test("the calls of a reply that was cut off never run", async () => {
  const write = spy("write");
  const { status } = await play({ tools: [write] }, "Write", [
    { calls: [call("write")], stop: "truncated" },
    "Nothing to do.",
  ]);
  expect([status, write.calls]).toEqual(["ok", []]);
});

test("a model with no native tool calls acts through JSON", async () => {
  const sum = spy("sum", () => 3);
  const inner = scriptedModel(['{"tool": "sum", "arguments": {"of": [1, 2]}}', '{"answer": "3"}']);
  const { answer } = await defineAgent({
    name: "a",
    telemetry: false,
    tools: [sum],
    model: withJsonActions(inner),
  }).run("Sum 1 and 2");
  expect([answer, sum.calls, inner.requests[0].tools]).toEqual(["3", [{ of: [1, 2] }], []]);
});

test("a stream shows calls as they happen, and ends with the result", async () => {
  const agent = defineAgent({
    name: "a",
    telemetry: false,
    tools: [spy("read")],
    model: scriptedModel([call("read"), "Hi."]),
  });
  const seen = [];
  for await (const event of agent.stream("Read")) seen.push(event.step?.type ?? event.type);
  expect(seen).toEqual(["user", "model", "tool-start", "tool", "delta", "model", "end"]);
});

test("a conversation carries its turns on", async () => {
  const model = scriptedModel(["Hello, Ana.", "Ana."]);
  const chat = defineAgent({ name: "a", telemetry: false, model }).conversation();
  const [, second] = await Promise.all([chat.send("I am Ana"), chat.send("Who am I?")]);
  expect(model.requests[1].messages).toHaveLength(3);
  expect(second.summary).toMatchObject({ task: "Who am I?", conversationId: chat.id });
});

test("the cache answers a repeated read, until something is written", async () => {
  const read = spy("read", () => "v", { effect: "read" });
  const script = [...times(2, () => call("read")), call("write"), call("read"), "Done."];
  const { stepsOf } = await play({ cache: true, tools: [read, spy("write")] }, "Read and write", script);
  expect(stepsOf("tool").map((step) => step.cacheHit)).toEqual([false, true, false, false]);
});

test("a misspelt setting or guard is refused when the agent is defined", () => {
  expect(() => defineAgent({ name: "a", limits: { iteration: 3 } })).toThrow(/iteration/);
  expect(() => defineAgent({ name: "a", guards: { "path-scop": false } })).toThrow(/"path-scope"/);
});
