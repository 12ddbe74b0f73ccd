// Follows docs/sending-traces.md with the real Python client, instrumentations and exporters. The model is a scripted mock.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deriveRun } from "@spanreel/trace/derive";
import { decodeTraces } from "@spanreel/trace/otlp";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../testing/product.ts";
import { provider } from "../testing/provider.ts";
import { sharedDatabase } from "../testing/shared-database.ts";
import { documented, installUv, type Python, pythonWith } from "./environment.ts";

const OWN = "opentelemetry-instrumentation-genai-openai";
const INSTRUMENTATIONS = [
  OWN,
  "openinference-instrumentation-openai",
  "opentelemetry-instrumentation-openai",
];
const ANSWER = "Rome is warmer.";
const CALLS = ["Paris", "Rome"].map((city) => ({ name: "get_weather", args: { city } }));
const STEPS = [
  { type: "user", text: "Is it warmer in Paris or in Rome?" },
  { type: "model", text: null, tools: [{ name: "get_weather" }] },
  { type: "tool", name: "get_weather", arguments: { city: "Paris" }, result: "Paris: 14 degrees" },
  { type: "tool", name: "get_weather", arguments: { city: "Rome" }, result: "Rome: 24 degrees" },
  { type: "model", text: ANSWER },
];

/** The mock bills each call 120 and 15 tokens. This reply also reads from the cache, and thinks. */
const THOUGHTFUL = JSON.stringify({
  id: "chatcmpl-thoughtful",
  object: "chat.completion",
  created: 1,
  model: "gpt-5-mini-2025-08-07",
  choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: ANSWER } }],
  usage: {
    prompt_tokens: 2000,
    completion_tokens: 300,
    total_tokens: 2300,
    prompt_tokens_details: { cached_tokens: 1024 },
    completion_tokens_details: { reasoning_tokens: 256 },
  },
});

/** At gpt-5-mini's list prices. */
const billed = (input, cached, output) => ({
  inputTokens: input,
  outputTokens: output,
  costUsd: expect.closeTo(((input - cached) * 0.25 + cached * 0.025 + output * 2) / 1e6, 9),
});

const database = sharedDatabase();
const scratch = mkdtempSync(join(tmpdir(), "spanreel-python-"));
let server: Awaited<ReturnType<typeof database.serve>>;
let key: string;
let uv: string;

beforeAll(async () => {
  [uv, server] = await Promise.all([
    installUv(join(scratch, "uv")),
    database.serve({ SPANREEL_ADMIN_KEY: "an-admin-key-for-this-test" }),
  ]);
  ({ key } = await server.api("POST", "/keys", { name: "exporter", scope: "ingest" }));
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Runs some commands after the documented ones for a protocol, and gives the new runs with their steps. */
async function runsOf(python: Python, protocol, commands, answer, cwd = "examples/tracing") {
  await using api = await provider(({ results }) => (results.length === 0 ? CALLS : answer));
  const address = documented(protocol).replace(/http:\S+/, (url) =>
    url.endsWith(":4317") ? server.grpcUrl : server.url,
  );
  const before = (await server.settled()).traces;
  const { code, stderr } = await python(address + documented("key").replace("KEY", key) + commands, {
    cwd: join(ROOT, cwd),
    env: api.env,
    servers: [server.url, server.grpcUrl, api.env.OPENAI_BASE_URL],
  });
  expect([code, stderr]).toEqual([0, ""]);

  const added = (await server.settled()).traces - before;
  const runs = [];
  for (const summary of (await server.get("/traces")).traces.slice(0, added).reverse()) {
    const exported = Buffer.from(JSON.stringify(await server.get(`/traces/${summary.id}/export`)));
    runs.push({ ...summary, steps: deriveRun(decodeTraces(exported, "json").spans).steps });
  }
  return runs;
}

const READ = { status: "ok", agent: "forecaster", answer: ANSWER, modes: [], warnings: [], steps: STEPS };

describe.for(INSTRUMENTATIONS)("%s", (name) => {
  let python: Python;
  beforeAll(async () => {
    python = await pythonWith(documented("install").replace(OWN, name), join(scratch, name), uv);
  });

  test.for(["gRPC", "HTTP"])("gives exact tokens, cost and steps over %s", async (protocol) => {
    expect(await runsOf(python, protocol, documented("run"), { raw: THOUGHTFUL })).toMatchObject([
      { ...READ, ...billed(2120, 1024, 315), userId: "user-42" },
    ]);
  });

  test("gives them for streams and for the Responses API", async () => {
    const commands = documented("run").replace("weather_agent", "other_calls");
    expect(await runsOf(python, "gRPC", commands, ANSWER, "e2e/python")).toMatchObject(
      ["streamed chat", "responses", "streamed responses"].map((userId) => ({
        ...READ,
        ...billed(240, 0, 30),
        userId,
      })),
    );
  });

  if (name !== OWN) return;

  test.for(["gRPC", "HTTP"])("may send the messages as log records over %s", async (protocol) => {
    const commands = documented("run").replace("SPAN_ONLY", "EVENT_ONLY");
    expect(await runsOf(python, protocol, commands, ANSWER)).toMatchObject([READ]);
  });

  test("is not checked if it records no messages, and is told the setting", async () => {
    const commands = documented("run").replace("SPAN_ONLY", "NO_CONTENT");
    expect(await runsOf(python, "gRPC", commands, ANSWER)).toMatchObject([
      { ...billed(240, 0, 30), unchecked: true, warnings: [expect.stringContaining("SPAN_ONLY")] },
    ]);
  });

  test("cannot reach a server that its test did not name", async () => {
    await using api = await provider(() => ANSWER);
    const env = { OPENAI_BASE_URL: server.url, OTEL_EXPORTER_OTLP_ENDPOINT: server.url };
    const attempt = (commands, more = {}) =>
      python(commands, { cwd: ROOT, env: { ...env, ...more }, servers: [server.url] });
    const refused = { stdout: "", stderr: expect.stringContaining("is not one of the test's servers") };
    expect(await attempt("python -c 'print(1)'", api.env)).toMatchObject(refused);
    expect(
      await attempt(`python -c 'import urllib.request as r; r.urlopen("${api.env.OPENAI_BASE_URL}")'`),
    ).toMatchObject(refused);
    expect(api.requests).toEqual([]);
  });
});
