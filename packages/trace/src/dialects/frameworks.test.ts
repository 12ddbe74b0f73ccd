import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { deriveRun } from "../derive/derive-run.ts";
import { decodeTraces } from "../otlp/index.ts";
import { withoutStrays } from "../strays.ts";
import { asked, chat, said, span } from "../testing/spans.ts";

const captured = (name) =>
  decodeTraces(
    gunzipSync(readFileSync(`${import.meta.dirname}/../../fixtures/frameworks/${name}.json.gz`)),
    "json",
  ).spans;
const from = (name) => ({ source: { resource: {}, scope: { name, version: "", attributes: {} } } });
const toolsOf = (run) => run.steps.filter(({ type }) => type === "tool");

it.each(["langfuse-openai", "langfuse-langchain", "semantic-kernel"])("reads %s", (name) => {
  const run = deriveRun(captured(name));
  expect(run).toMatchObject({
    status: "ok",
    agent: "forecaster",
    task: "Is it warmer in Paris or in Rome?",
    answer: "Rome is warmer.",
    usage: { inputTokens: 240, outputTokens: 30 },
    costUsd: 0.00012,
    warnings: [],
    steps: [
      { type: "user" },
      { type: "model", tools: [{ name: expect.stringContaining("get_weather") }] },
      { arguments: { city: "Paris" }, result: "Paris: 14 degrees" },
      { arguments: { city: "Rome" }, result: "Rome: 24 degrees" },
      { type: "model" },
    ],
  });
});

describe("Claude Code", () => {
  it("has its tools' failures in their child spans, and their input and the replies in log records", () => {
    const run = deriveRun(captured("claude-code"));
    expect(run).toMatchObject({
      status: "ok",
      task: "Which licence does this repository use?",
      answer: "The licence is MIT.",
      usage: { inputTokens: 720, outputTokens: 90 },
      costUsd: 0.00117,
    });
    expect(toolsOf(run)).toMatchObject([
      { name: "Read", arguments: { file_path: "/shop/LICENSE" }, result: "MIT License\n", outcome: "ok" },
      { name: "Bash", arguments: { command: "ls missing" }, outcome: "error" },
      { name: "Write", arguments: null, outcome: "error", result: expect.stringContaining("denied") },
      { name: "Agent", arguments: { description: "Check" }, outcome: "ok" },
      { name: "Read", subAgent: { name: "Agent" } },
    ]);
  });

  it("is not checked without them, and says how to send them", () => {
    const run = deriveRun(captured("claude-code").map((sent) => ({ ...sent, events: [] })));
    expect(run).toMatchObject({ unchecked: true, warnings: [expect.stringContaining("OTEL_LOGS_EXPORTER")] });
  });

  it("leaves the cache out of its own counts", () => {
    const counts = {
      input_tokens: 900n,
      output_tokens: 5n,
      cache_read_tokens: 100n,
      cache_creation_tokens: 10n,
    };
    const call = span(
      1,
      null,
      { model: "claude-haiku-4-5[1m]", ...counts },
      { name: "claude_code.llm_request" },
    );
    expect(deriveRun([call])).toMatchObject({ model: "claude-haiku-4-5", usage: { inputTokens: 1010 } });
  });
});

it("leaves out the traces that Anthropic's client sends beside LangGraph's, and only those", () => {
  const spans = captured("langgraph-beside-anthropic-sdk");
  const ids = [...new Set(spans.map(({ traceId }) => traceId))];
  const runs = ids.map((id) => deriveRun(spans.filter(({ traceId }) => traceId === id)));
  expect(runs).toHaveLength(6);
  expect([...withoutStrays(runs)].map(({ usage }) => usage.inputTokens).sort()).toEqual([120, 360]);
  expect([...withoutStrays(runs.filter(({ task }) => task === null))]).toHaveLength(4);
});

describe("Spring AI", () => {
  const call = (n, input, output) =>
    span(n, 1, {
      "gen_ai.operation.name": "chat",
      "gen_ai.response.finish_reasons": n === 2 ? '["TOOL_CALLS"]' : '["STOP"]',
      "gen_ai.usage.input_tokens": input,
      "gen_ai.usage.output_tokens": output,
    });
  const tool = (operation) =>
    span(3, 1, {
      "gen_ai.operation.name": operation,
      "spring.ai.kind": "tool_call",
      "spring.ai.tool.definition.name": "findBook",
      "spring.ai.tool.call.arguments": '{"title":"Dune"}',
      "spring.ai.tool.call.result": "7",
    });

  it.each([
    ["version 1's running sums", "advisor", "framework", "470", "86", [470, 86]],
    ["counts that cannot be sums", "advisor", "framework", "290", "22", [470, 86]],
    ["the counts of a user's own loop", "", "framework", "470", "86", [650, 150]],
    ["a later version's counts", "advisor", "execute_tool", "470", "86", [650, 150]],
  ])("reads %s", (_, kind, operation, input, output, [inputTokens, outputTokens]) => {
    const around = span(1, null, { "spring.ai.kind": kind });
    const run = deriveRun([around, call(2, "180", "64"), tool(operation), call(4, input, output)]);
    expect(run).toMatchObject({ status: "ok", usage: { inputTokens, outputTokens } });
    expect(toolsOf(run)).toMatchObject([{ name: "findBook", arguments: { title: "Dune" }, result: "7" }]);
  });
});

it("reads an early Semantic Kernel's call, inside the function that holds its prompt", () => {
  const events = [
    ["prompt", said("user", "Name a bakery")],
    ["completion", said("Assistant", "Crumb")],
  ].map(([kind, message]) => ({
    name: `gen_ai.content.${kind}`,
    time: 0n,
    attributes: { [`gen_ai.${kind}`]: JSON.stringify([message]) },
  }));
  const call = {
    "gen_ai.operation.name": "chat.completions",
    "gen_ai.request.model": "gpt-4o-mini",
    "gen_ai.response.finish_reason": "[Stop]",
    "gen_ai.response.prompt_tokens": 31n,
    "gen_ai.response.completion_tokens": 6n,
  };
  const prompt = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "InvokePromptAsync_1" };
  expect(
    deriveRun([span(1, null, prompt, from("Microsoft.SemanticKernel")), span(2, 1, call, { events })]),
  ).toMatchObject({
    answer: "Crumb",
    costUsd: 8.25e-6,
    steps: [{ type: "user" }, { type: "model", stopReason: "Stop" }],
  });
});

it("reads a handoff whose span is named as a tool would be", () => {
  const handoff = {
    "openinference.span.kind": "TOOL",
    "input.value": '{"from_agent":"Triage"}',
    "output.value": '{"to_agent":"Waste"}',
  };
  const asking = chat([said("user", "Bins?")], asked("transfer_to_Waste", {}));
  const run = deriveRun([span(2, 1, asking), span(3, 1, handoff, { name: "handoff_to_Waste" })]);
  expect(toolsOf(run)).toMatchObject([{ name: "transfer_to_Waste", handoff: "Waste" }]);
});
