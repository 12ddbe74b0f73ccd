import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { agent, asked, chat, said, span, spanId, toolRun } from "../testing/spans.ts";
import { deriveRun } from "./derive-run.ts";

const task = said("user", "Count the files");
const call = asked("list_dir", { path: "." });
const result = { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "a b" }] };
const root = span(1, null, agent("counter"), { at: [1, 9] });
const children = [
  span(2, 1, chat([task], call)),
  span(3, 1, toolRun("list_dir", { path: "." }, "a b")),
  span(4, 1, chat([task, call, result], said("assistant", "Two"))),
];
const types = (run) => run.steps.map((step) => step.type);

describe("arrival", () => {
  it("gives the same run in any order, with any duplicates", () => {
    const spans = [
      root,
      ...children,
      span(5, 4),
      span(6, 99),
      span(7, 3, agent("helper")),
      span(8, 7, chat([task], call)),
    ];
    const expected = deriveRun(spans);
    const arrivals = fc
      .subarray(spans)
      .chain((again) =>
        fc.shuffledSubarray([...spans, ...again], { minLength: spans.length + again.length }),
      );
    fc.assert(
      fc.property(arrivals, (arrived) => void expect(deriveRun(arrived)).toEqual(expected)),
      { seed: 1 },
    );
  });

  it("shows a run before its root ends, and calls it abandoned after silence", () => {
    expect(deriveRun(children)).toMatchObject({ status: "running", task: "Count the files", answer: "Two" });
    expect(deriveRun(children, { silent: true }).status).toBe("abandoned");
  });

  it("ends with the outermost agent, though the root is another service's", () => {
    expect(deriveRun([{ ...root, parentSpanId: spanId(99) }, ...children]).status).toBe("ok");
  });

  it("does not end with a sub-agent", () => {
    expect(deriveRun([children[0], span(7, 3, agent("helper")), span(8, 7, chat([task], call))]).status).toBe(
      "running",
    );
  });

  it("is not filed under a sub-agent whose span comes first", () => {
    const own = span(2, 1, chat([task], call, { "gen_ai.agent.name": "counter" }));
    const inner = [
      span(7, 3, agent("helper"), { at: [7, 8.5] }),
      span(8, 7, chat([task], said("assistant", "a b"))),
    ];
    expect(deriveRun([own, ...inner])).toMatchObject({ agent: "counter", status: "running", answer: null });
    expect(deriveRun([children[0], ...inner]).agent).toBeNull();
    expect(deriveRun([span(1, null), ...children, ...inner]).agent).toBeNull();
  });

  it("keeps spans that are each other's parents", () => {
    expect(deriveRun([span(2, 3, chat([task], call)), span(3, 2), span(4, 4)]).spanCount).toBe(3);
  });

  it("reads a trace as deep as it is long", () => {
    const chain = Array.from({ length: 30_000 }, (_, n) => span(n + 1, n || null));
    expect(deriveRun(chain).spanCount).toBe(30_000);
  });
});

describe("usage", () => {
  it("does not add a parent's totals to its children's", () => {
    const totals = { "gen_ai.usage.input_tokens": 200n, "gen_ai.usage.output_tokens": 20n };
    expect(deriveRun([span(1, null, { ...agent("a"), ...totals }), ...children]).usage.inputTokens).toBe(200);
    expect(deriveRun([span(1, null, { ...agent("a"), ...totals })]).usage.inputTokens).toBe(200);
  });

  it("counts nested spans of one call once", () => {
    const run = deriveRun([root, span(2, 1, chat([task], call)), span(3, 2), span(4, 3, chat([task], call))]);
    expect(types(run)).toEqual(["user", "model", "tool"]);
    expect(run.usage.inputTokens).toBe(100);
  });

  it.each([130_213n, 5n])("prices 5 uncached tokens, whether the input count is %s or not", (input) => {
    const counts = {
      "gen_ai.usage.input_tokens": input,
      "gen_ai.usage.output_tokens": 0n,
      "gen_ai.usage.cache_read.input_tokens": 128_955n,
      "gen_ai.usage.cache_creation.input_tokens": 1253n,
    };
    const run = deriveRun([span(1, null, chat([task], call, counts))]);
    expect(run.usage.inputTokens).toBe(130_213);
    expect(run.costUsd).toBeCloseTo((5 * 1 + 128_955 * 0.1 + 1253 * 1.25) / 1e6, 9);
  });

  it("keeps a span whose count is not a number, with a warning", () => {
    const run = deriveRun([span(1, null, chat([task], call, { "gen_ai.usage.input_tokens": "many" }))]);
    expect(run).toMatchObject({
      spanCount: 1,
      usage: null,
      costUsd: null,
      warnings: [expect.stringContaining("not a number")],
    });
  });

  it.each(["deepseek-r1:8b", "our-own-model"])("leaves %s unpriced unless the user prices it", (model) => {
    const spans = [
      span(1, null, chat([task], call, { "gen_ai.request.model": model, "gen_ai.provider.name": "" })),
    ];
    expect(deriveRun(spans).costUsd).toBeNull();
    expect(deriveRun(spans, { prices: { [model]: { input: 10, output: 100 } } }).costUsd).toBe(0.002);
  });
});

describe("steps", () => {
  it("keeps a sub-agent's steps and reply apart", () => {
    const inner = [
      span(7, 3, agent("helper")),
      span(8, 7, chat([said("user", "List")], said("assistant", "a b"))),
    ];
    const run = deriveRun([root, children[0], children[1], ...inner]);
    expect(run.steps.map((step) => step.subAgent?.name)).toEqual([
      undefined,
      undefined,
      undefined,
      "helper",
      "helper",
    ]);
    expect(run).toMatchObject({ agent: "counter", task: "Count the files", answer: null });
  });

  it("keeps apart two conversations that run at once", () => {
    const [a, b] = ["a", "b"].map((name) => ({
      task: said("user", `List ${name}`),
      call: asked("list_dir", { path: name }, name),
      result: { role: "tool", parts: [{ type: "tool_call_response", id: name, response: `in ${name}` }] },
    }));
    const run = deriveRun([
      span(2, 1, chat([a.task], a.call)),
      span(3, 1, chat([b.task], b.call)),
      span(4, 1, toolRun("list_dir", { path: "a" }, "in a", "")),
      span(5, 1, chat(Object.values(a), said("assistant", "A"))),
      span(6, 1, chat(Object.values(b), said("assistant", "B"))),
    ]);
    expect(run.steps).toMatchObject([
      { text: "List a" },
      { type: "model" },
      { arguments: { path: "a" }, result: "in a", spanId: spanId(4) },
      { text: "List b" },
      { type: "model" },
      { arguments: { path: "b" }, result: "in b" },
      { text: "A", follows: spanId(2) },
      { text: "B", follows: spanId(3) },
    ]);
    expect(deriveRun(children).steps.some((step) => "follows" in step)).toBe(false);
  });

  it("takes earlier turns as history, not as steps", () => {
    const run = deriveRun([
      span(1, null, chat([said("user", "Hi"), said("assistant", "Hello"), task], said("assistant", "Two"))),
    ]);
    expect(run).toMatchObject({
      task: "Count the files",
      history: [{ role: "user" }, { role: "assistant" }],
    });
  });

  it("recovers a dropped reply from the next call's input, and warns", () => {
    const { "gen_ai.output.messages": _, ...cut } = chat([task], call);
    const run = deriveRun([root, span(2, 1, cut, { droppedAttributes: 3 }), children[2]]);
    expect(run.steps[2]).toMatchObject({ name: "list_dir", result: "a b" });
    expect(run.warnings).toEqual([expect.stringContaining("dropped 3 attributes")]);
  });

  it("does not take a retried request for a second user turn", () => {
    const { "gen_ai.output.messages": _, ...failed } = chat([task], call);
    const run = deriveRun([
      root,
      span(2, 1, failed, { status: { code: 2, message: "overloaded" } }),
      span(3, 1, chat([task], call)),
    ]);
    expect(types(run)).toEqual(["user", "model", "model", "tool"]);
  });
});

it.each([
  ["GenAI", { "user.id": "u1", "gen_ai.conversation.id": "c1", "spanreel.metadata": '{"plan":"pro"}' }],
  [
    "OpenInference",
    {
      "openinference.span.kind": "CHAIN",
      "user.id": "u1",
      "session.id": "c1",
      metadata: '{"plan":"pro","ls_x":1}',
    },
  ],
  [
    "Vercel",
    {
      "ai.operationId": "ai.generateText",
      "ai.telemetry.metadata.userId": "u1",
      "ai.telemetry.metadata.sessionId": "c1",
      "ai.telemetry.metadata.plan": "pro",
    },
  ],
  [
    "OpenLLMetry",
    {
      "traceloop.span.kind": "workflow",
      "traceloop.association.properties.user_id": "u1",
      "traceloop.association.properties.chat_id": "c1",
      "traceloop.association.properties.plan": "pro",
    },
  ],
])("finds the user, conversation and metadata of %s", (_, attributes) => {
  expect(deriveRun([span(1, null, attributes)])).toMatchObject({
    userId: "u1",
    conversationId: "c1",
    metadata: { plan: "pro" },
  });
});

it("keeps an answer whole that citations cut into blocks", () => {
  const content = [{ text: "It is " }, { text: "Paris", citations: [{}] }, { text: "." }].map((block) => ({
    type: "text",
    ...block,
  }));
  expect(deriveRun([span(1, null, chat([task], { role: "assistant", content }))]).answer).toBe(
    "It is Paris.",
  );
});

it.each([
  ["claude-haiku-4-5-20251001", 1],
  ["gpt-4o", 2],
])("another instrumentation's overlapping call of %s makes %d", (model, calls) => {
  const source = { resource: {}, scope: { name: "other", version: "", attributes: {} } };
  const reply = said("assistant", "Yes");
  const run = deriveRun([
    span(2, 1, chat([task], reply)),
    span(3, 1, chat([task], reply, { "gen_ai.request.model": model }), { at: [2, 2.25], source }),
  ]);
  expect(run.steps.filter(({ type }) => type === "model")).toHaveLength(calls);
});
