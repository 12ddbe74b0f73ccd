import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { gated } from "./testing/gated.ts";
import { PROVIDER_KEY } from "./testing/provider.ts";

/** Sends each body as it is, and writes down each status and response. */
const sender = (bodies) => `import { writeFileSync } from "node:fs";
  const got = [];
  for (const body of ${JSON.stringify(bodies)}) {
    const headers = { authorization: "Bearer " + process.env.OPENAI_API_KEY, "x-team": "shop" };
    const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body });
    got.push([response.status, await response.text()]);
  }
  writeFileSync("got.json", JSON.stringify(got));`;

const asking = (words, more = "") =>
  `{ "model":"m",  "temperature":1.0,${more} "messages":[{"role":"user","content":"${words}"}] }`;
const choice = (message, index = 0) => ({
  index,
  message: { role: "assistant", ...message },
  finish_reason: "stop",
});
const completion = (...choices) => ({ raw: `${JSON.stringify({ id: "x", choices }, null, 3)}\n` });
const CUSTOM = { id: "c", type: "custom", custom: { name: "sql", input: "SELECT 1" } };

test("record passes every byte through, and a replay gives the same replies and refusals", async () => {
  const responses = {
    two: completion(choice({ content: "One" }), choice({ content: "Two" }, 1)),
    long: { status: 400, raw: '{"error":{"message":"maximum context length exceeded"}}' },
    json: completion(choice({ content: '{"name": "sql", "arguments": {}}' })),
    custom: completion(choice({ content: null, tool_calls: [CUSTOM] })),
  };
  const bodies = [
    asking("two", '"n":2,'),
    asking("long"),
    asking("json", '"tools":[{"type":"function","function":{"name":"sql"}}],'),
    asking("custom", '"tools":[{"type":"custom","custom":{"name":"sql"}}],'),
  ];
  const shop = await gated({
    main: sender(bodies),
    script: ({ said }) => responses[said[0]],
    set: "liveTools: [sql]",
  });
  const sent = Object.values(responses).map(({ status = 200, raw }) => [status, raw]);
  const got = () => JSON.parse(shop.read("got.json"));

  await shop.record("two");
  expect(shop.api.requests).toMatchObject(
    bodies.map((body) => ({ sent: body, headers: { "x-team": "shop" } })),
  );
  expect(got()).toEqual(sent);
  expect(shop.read("case.recording.json")).not.toContain(PROVIDER_KEY);

  expect((await shop.replay("--model", "openai/m")).verdict).toBe("passed");
  expect([shop.api.requests.map((request) => request.sent), got()]).toEqual([bodies, sent]);

  expect((await shop.replay()).verdict).toBe("passed");
  const essence = ([status, raw]) => [status, JSON.parse(raw).choices ?? raw];
  expect(got().map(essence)).toEqual(sent.map(essence));
});

test("a call in a further choice does not reach the program either", async () => {
  const refund = { id: "c", type: "function", function: { name: "issue_refund", arguments: "{}" } };
  const script = () =>
    completion(choice({ content: "No." }), choice({ content: null, tool_calls: [refund] }, 1));
  const shop = await gated({ main: sender([asking("Refund", '"n":2,')]), script });
  await shop.record("Refund");
  for (const flags of [[], ["--model", "openai/m"]]) {
    expect((await shop.replay(...flags)).verdict).toBe("passed");
    expect(shop.read("got.json")).not.toContain("issue_refund");
  }
});

test("a busy provider, which the program's client asks again, is no part of the recording", async () => {
  let calls = 0;
  const shop = await gated({ script: () => (calls++ === 0 ? { status: 429, raw: "{}" } : "Hello.") });
  await shop.record();
  expect([calls, (await shop.replay()).verdict]).toEqual([2, "passed"]);
});

test.each([
  ["the endpoint in its environment", ""],
  ["an endpoint in its code", "{ url: process.env.COLLECTOR + '/v1/traces' }"],
])("a program under replay exports nothing to %s", async (_, exporterOptions) => {
  let exports = 0;
  const collector = createServer((request, response) =>
    request.resume().on("end", () => response.end(String(++exports))),
  );
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => collector.close());
  const COLLECTOR = `http://127.0.0.1:${collector.address().port}`;
  const main = `import { trace } from "@opentelemetry/api";
    import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
    import { NodeSDK } from "@opentelemetry/sdk-node";
    import { converse } from "./shop.mjs";
    const sdk = new NodeSDK({ traceExporter: new OTLPTraceExporter(${exporterOptions}) });
    sdk.start();
    trace.getTracer("shop").startSpan("run").end();
    await converse(process.env.SPANREEL_TASK);
    await sdk.shutdown();`;
  const env = {
    COLLECTOR,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${COLLECTOR}/v1/traces`,
    OTEL_METRICS_EXPORTER: "none",
  };
  const shop = await gated({ main, script: () => "Hello.", env });
  await shop.record();
  expect([(await shop.replay()).verdict, exports]).toEqual(["passed", 0]);
  await shop.runProgram();
  expect(exports).toBe(1);
});
