import { expect, it } from "vitest";
import { span } from "../testing/spans.ts";
import { deriveRun } from "./derive-run.ts";

const call = (model, counts) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.request.model": model,
  ...Object.fromEntries(
    Object.entries(counts).map(([name, count]) => [`gen_ai.usage.${name}`, BigInt(count)]),
  ),
});
const runOf = (attributes, more, prices) => deriveRun([span(1, null, attributes, more)], { prices });

// 10 tokens uncached, 2,000 read, 300 written for five minutes and 700 for an hour, at Haiku 4.5's list prices.
const HAIKU = "claude-haiku-4-5";
const COST = (10 * 1 + 2000 * 0.1 + 300 * 1.25 + 700 * 2 + 50 * 5) / 1e6;
const counts = { input_tokens: 3010, output_tokens: 50, cache_read_tokens: 2000, cache_write_tokens: 1000 };
const raw = {
  input_tokens: 10,
  output_tokens: 50,
  cache_read_input_tokens: 2000,
  cache_creation_input_tokens: 1000,
  cache_creation: { ephemeral_5m_input_tokens: 300, ephemeral_1h_input_tokens: 700 },
};
const generation = (usage) => ({
  "langfuse.observation.type": "generation",
  "langfuse.observation.model.name": HAIKU,
  "langfuse.observation.usage_details": JSON.stringify(usage),
});

it.each([
  ["the GenAI attributes", call(HAIKU, { ...counts, "cache_write.1h.input_tokens": 700 })],
  [
    "Anthropic's client",
    { ...call(HAIKU, counts), "anthropic.usage.cache_creation.ephemeral_1h_input_tokens": 700n },
    {
      source: { resource: {}, scope: { name: "com.anthropic.sdk.typescript", version: "", attributes: {} } },
    },
  ],
  [
    "OpenInference's raw reply",
    {
      "openinference.span.kind": "LLM",
      "llm.model_name": HAIKU,
      "output.value": JSON.stringify({ usage: raw }),
    },
  ],
  [
    "the Vercel AI SDK",
    {
      "ai.operationId": "ai.generateText.doGenerate",
      "ai.model.id": HAIKU,
      "ai.usage.completionTokens": 50n,
      "ai.response.providerMetadata": JSON.stringify({ anthropic: { usage: raw } }),
    },
  ],
  ["Langfuse, given Anthropic's counts", generation(raw)],
  [
    "Langfuse's own counts",
    generation({
      input: 10,
      output: 20,
      output_reasoning: 30,
      input_cache_read: 2000,
      input_ephemeral_5m_input_tokens: 300,
      input_ephemeral_1h_input_tokens: 700,
    }),
  ],
])("prices the one-hour cache from %s", (_, attributes, more) => {
  const { usage, costUsd } = runOf(attributes, more);
  expect(usage).toMatchObject({ inputTokens: 3010, outputTokens: 50, cacheWriteTokens: 1000 });
  expect(costUsd).toBeCloseTo(COST, 9);
});

it("takes a user's own price for the one-hour cache", () => {
  const prices = { [HAIKU]: { input: 0, output: 0, cacheWrite: 1, cacheWriteHour: 10 } };
  expect(runOf(generation(raw), {}, prices).costUsd).toBe(0.0073);
});

it.each([
  ["more thinking than output", "gemini-2.5-flash", { reasoning_tokens: 640 }, 740],
  [
    "a total that has the thinking beside the output",
    "grok-4",
    { reasoning_tokens: 60, total_tokens: 360 },
    160,
  ],
  ["only a total", "gemini-2.5-flash", { total_tokens: 360 }, 160],
  ["thinking that the output includes", "gpt-5", { reasoning_tokens: 60, total_tokens: 300 }, 100],
  [
    "a total that has the cache beside the input",
    HAIKU,
    { reasoning_tokens: 60, cached_tokens: 90, total_tokens: 390 },
    100,
  ],
])("counts thinking once, given %s", (_, model, more, outputTokens) => {
  expect(runOf(call(model, { input_tokens: 200, output_tokens: 100, ...more })).usage).toMatchObject({
    outputTokens,
  });
});

it("finds the thinking that Google's ADK leaves in its raw reply", () => {
  const usage_metadata = {
    prompt_token_count: 200,
    candidates_token_count: 100,
    thoughts_token_count: 40,
    total_token_count: 340,
  };
  const outer = {
    "gcp.vertex.agent.llm_request": "{}",
    "gcp.vertex.agent.llm_response": JSON.stringify({ usage_metadata }),
  };
  for (const output_tokens of [100, 140]) {
    const inner = call("gemini-2.5-flash", { input_tokens: 200, output_tokens });
    expect(deriveRun([span(1, null, outer), span(2, 1, inner)]).usage.outputTokens).toBe(140);
  }
});
