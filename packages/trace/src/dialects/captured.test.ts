import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readRuns } from "../files/index.ts";
import { summarize } from "../summary.ts";

const FIXTURES = join(import.meta.dirname, "../../fixtures");
const files = readdirSync(FIXTURES);
const clients = files.filter((name) => /^[^.]+\.pb$/.test(name)).map((name) => name.replace(".pb", ""));

async function runOf(client, extension) {
  const paths = files.filter((name) => name.startsWith(`${client}.`) && name.endsWith(extension));
  const runs = [];
  for await (const run of readRuns(
    paths.map((name) => join(FIXTURES, name)),
    { onProblem: expect.fail },
  ))
    runs.push(run);
  expect(runs).toHaveLength(1);
  return runs[0];
}

it("has the twelve clients", () => expect(clients).toHaveLength(12));

describe.each(clients)("%s", (client) => {
  it("counts each call and token once", async () => {
    const summary = summarize(await runOf(client, ".json"), { findings: [], cannotTell: [] });
    expect(summary).toMatchObject({
      status: "ok",
      modelCalls: 3,
      toolCalls: 3,
      inputTokens: 5094,
      outputTokens: 168,
    });
    expect(summary.costUsd).toBeGreaterThan(0);
  });

  it("reads the same from protobuf as from JSON", async () => {
    expect(await runOf(client, ".pb")).toEqual(await runOf(client, ".json"));
  });

  it.skipIf(client.endsWith("nocontent"))(
    "has the task, each call with its own result, and the answer",
    async () => {
      const run = await runOf(client, ".json");
      expect(run.task).toBe(
        "Compare the weather in Paris and Lisbon, then book a table for 2 in the warmer city.",
      );
      expect(run.answer).toMatch(/^Lisbon is warmer .* unavailable\.$/);
      expect(run.warnings).toEqual([]);
      expect(run.steps).toMatchObject([
        { type: "user" },
        { type: "model", system: "You are a trip assistant. Use the tools.", text: "Checking both cities." },
        {
          name: "get_weather",
          arguments: { city: "Paris" },
          result: '{"tempC":14,"sky":"rain"}',
          outcome: "ok",
        },
        {
          name: "get_weather",
          arguments: { city: "Lisbon" },
          result: '{"tempC":24,"sky":"sunny"}',
          outcome: "ok",
        },
        { type: "model" },
        {
          name: "book_table",
          arguments: { city: "Lisbon", people: 2 },
          result: expect.stringContaining("unavailable"),
        },
        { type: "model", calls: [] },
      ]);
    },
  );
});

it("names the setting that records content, when there is none", async () => {
  const run = await runOf("anthropic-sdk-toolrunner-stream-nocontent", ".json");
  expect(run).toMatchObject({ task: null, answer: null, warnings: [expect.stringContaining("contentMode")] });
});

it.each([
  "anthropic-sdk-toolrunner",
  "vercel-ai5",
  "vercel-ai7",
  "strands-js",
  "openinference-anthropic",
  "openinference-langgraph",
])("%s: prices the cache once, and keeps the failure", async (client) => {
  const run = await runOf(client, ".json");
  expect(run.usage).toMatchObject({ cacheReadTokens: 3100, cacheWriteTokens: 1600 });
  expect(run.costUsd).toBeCloseTo(0.003544, 9);
  expect(run.steps[5]).toMatchObject({ outcome: "error" });
});

const MIXED = join(FIXTURES, "mixed");

it.each(readdirSync(MIXED))("%s counts each call once, with its own result", async (name) => {
  const runs = readRuns([join(MIXED, name)], { onProblem: expect.fail });
  const { value: run } = await runs.next();
  expect(run).toMatchObject({
    task: expect.stringMatching(/^What is the weather/),
    usage: { inputTokens: 600, outputTokens: 60 },
  });
  const calls = run.steps.filter(({ type }) => type === "tool");
  expect(calls.toSorted((a, b) => a.arguments.city.localeCompare(b.arguments.city))).toMatchObject([
    { name: "get_weather", arguments: { city: "Paris" }, result: expect.stringContaining("Paris") },
    { name: "get_weather", arguments: { city: "Rome" }, result: expect.stringContaining("Rome") },
    { name: "get_time", arguments: { city: "Rome" } },
  ]);
});
