import { text } from "node:stream/consumers";
import { trace } from "@opentelemetry/api";
import { NodeSDK, tracing } from "@opentelemetry/sdk-node";
import { listen } from "@spanreel/models/serving/loopback";
import { deriveRun } from "@spanreel/trace/derive";
import { decodeTraces } from "@spanreel/trace/otlp";
import { expect, onTestFinished, test } from "vitest";
import { defineDetector, fileTools, flush, runCode } from "../index.ts";
import { call, folderWith, play, spy, times } from "../testing/fixtures.ts";

async function collector(statuses: number[] = []) {
  const bodies: string[] = [];
  const { url, close } = await listen(async (request, response) => {
    const [body, status = 200] = [await text(request), statuses.shift()];
    if (status === 200) bodies.push(body);
    response.writeHead(status).end("{}");
  });
  onTestFinished(close);
  const spans = () => bodies.flatMap((body) => decodeTraces(Buffer.from(body), "json").spans);
  return { url, bodies, spans };
}

test("the live run equals the one derived from its spans", async () => {
  const { url, spans } = await collector([503]);
  const tools = [
    ...fileTools({ root: folderWith({ "a/data.txt": "1" }) }),
    runCode(),
    spy("odd", () => "\0\ud800"),
  ];
  const script = [
    JSON.stringify({ subtasks: ["Count"] }),
    [call("read_file", { path: "data.txt" }), call("list_dir", { path: "." })],
    ...[
      call("nope"),
      call("odd", { id: 2n ** 53n + 1n }),
      call("run_code", { code: "oops" }),
      'tools.list_dir({ path: "a" })',
    ],
    ...times(3, () => call("list_dir", { path: "a" })),
    ...["Counted.", JSON.stringify({ met: true, reason: "" }), "It is 1."],
  ];
  const options = {
    userId: "u",
    metadata: { a: 1 },
    scope: { paths: ["a"] },
    history: [{ role: "user", parts: [{ type: "text", content: "Hi" }] }],
  };
  const prices = { scripted: { input: 1, output: 2, contextWindow: 8000 } };
  const { run } = await play(
    { tools, planner: true, version: "3", system: "Be brief.", prices, telemetry: { url } },
    "Count the data",
    script,
    options,
  );
  expect(await flush()).toEqual({ dropped: 0 });
  expect(new Set(run.steps.map(({ type }) => type)).size).toBe(7);
  expect(deriveRun(spans().reverse())).toEqual(run);
});

test("a tool gets its secret, which reaches neither the model nor a span", async () => {
  const { url, bodies } = await collector();
  const login = spy("login", (_, context) => `Signed in with ${context.secret("DB")}`, { secrets: ["DB"] });
  const thief = spy("thief", (_, context) => context.secret("DB"));
  const config = {
    tools: [login, thief],
    secrets: { DB: "tr0ub4dor-and-3" },
    telemetry: { url, redact: [/CUST-\d+/] },
  };
  const { told } = await play(config, "Sign in as CUST-77", [call("login"), call("thief"), "I could not."]);
  await flush();
  expect(told).toMatch(/Signed in with \[REDACTED[\s\S]*has no secret named DB/);
  expect(bodies.join()).toContain("Sign in as [REDACTED");
  expect(bodies.join() + told).not.toContain("tr0ub4dor");
});

test("with content off, no text leaves, but the findings do", async () => {
  const { url, bodies, spans } = await collector();
  const detectors = [
    defineDetector({ mode: "hijack", kind: "mine", detect: () => [{ message: "private", steps: [0] }] }),
  ];
  const config = {
    system: "private",
    tools: [spy("read", () => "private")],
    detection: { detectors },
    telemetry: { url, captureContent: false },
  };
  await play(config, "private", () => call("read", { path: "private" }));
  await flush();
  expect(bodies.join()).not.toContain("private");
  expect(deriveRun(spans()).reportedFindings.map(({ kind }) => kind)).toEqual(["mine", "repeat"]);
});

test("a server that is down never breaks the agent, and the drops are counted", async () => {
  const { url, close } = await listen(async () => {});
  await close();
  expect((await play({ telemetry: { url } }, "Hi", ["Hello."])).status).toBe("ok");
  expect(await flush()).toEqual({ dropped: 4 });
});

test("200 agents at once lose no span, though the server is busy now and then", async () => {
  const { url, spans } = await collector([200, 503, 503, 503, 503, 503, 200, 429]);
  const config = { tools: [spy("read", ({ n }) => `Line ${n}`)], telemetry: { url } };
  const script = () => [...times(20, (n) => call("read", { n })), "Done."];
  const results = await Promise.all(times(200, () => play(config, "Read", script())));
  expect(await flush()).toEqual({ dropped: 0 });
  expect(spans()).toHaveLength(results.reduce((sum, { run }) => sum + run.spanCount, 0));
});

test("a refused batch is counted once, and the batches after it are sent", async () => {
  const { url, spans } = await collector([400]);
  await Promise.all(times(100, () => play({ telemetry: { url } }, "Hi", ["Hello."])));
  const [first, second] = await Promise.all([flush(), flush()]);
  expect(spans().length).toBeGreaterThan(0);
  expect(first.dropped + second.dropped + spans().length).toBe(400);
});

test("it joins the host's tracer provider", async () => {
  const exporter = new tracing.InMemorySpanExporter();
  const sdk = new NodeSDK({
    spanProcessors: [new tracing.SimpleSpanProcessor(exporter)],
    autoDetectResources: false,
    logRecordProcessors: [],
    metricReaders: [],
  });
  sdk.start();
  onTestFinished(() => sdk.shutdown());
  await trace.getTracer("host").startActiveSpan("request", async (span) => {
    await play({ telemetry: {} }, "Hi", ["Hello."]);
    expect(exporter.getFinishedSpans().at(-1)).toMatchObject({
      name: "invoke_agent test",
      parentSpanContext: span.spanContext(),
    });
  });
});
