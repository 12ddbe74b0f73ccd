import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:http2";
import { gzipSync } from "node:zlib";
import { listen } from "@spanreel/models/serving/loopback";
import { decodeTraces } from "@spanreel/trace/otlp";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { exec, project } from "./testing/product.ts";
import { CITUS, sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
const TRACES = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
const LOGS = "/opentelemetry.proto.collector.logs.v1.LogsService/Export";
let server: Awaited<ReturnType<typeof database.serve>>;
let key: string;

beforeAll(async () => {
  server = await database.serve({ SPANREEL_ADMIN_KEY: "an-admin-key-for-this-test" });
  ({ key } = await server.api("POST", "/keys", { name: "exporter", scope: "ingest" }));
});

/** One call, made by hand so that it can be wrong. */
async function call(message: Uint8Array, headers = {}, length = message.length) {
  const session = connect(server.grpcUrl);
  onTestFinished(() => session.destroy());
  const stream = session.request({
    ":method": "POST",
    ":path": TRACES,
    "content-type": "application/grpc",
    authorization: `Bearer ${key}`,
    ...headers,
  });
  const prefix = Buffer.from(["grpc-encoding" in headers ? 1 : 0, 0, 0, 0, 0]);
  prefix.writeUInt32BE(length, 1);
  const [reply, chunks] = [{}, []];
  for (const event of ["response", "trailers"]) stream.on(event, (more) => Object.assign(reply, more));
  await once(stream.on("data", (chunk) => chunks.push(chunk)).end(Buffer.concat([prefix, message])), "end");
  return [
    Number(reply["grpc-status"]),
    decodeURIComponent(reply["grpc-message"] ?? "") + Buffer.concat(chunks).subarray(5),
  ];
}

const PROGRAM = `
    import { trace } from "@opentelemetry/api";
    import { logs } from "@opentelemetry/api-logs";
    import { NodeSDK } from "@opentelemetry/sdk-node";
    const sdk = new NodeSDK();
    sdk.start();
    trace.getTracer("test").startActiveSpan("chat", (span) => {
      span.setAttributes({ "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 7, "gen_ai.usage.output_tokens": 3 });
      logs.getLogger("test").emit({ eventName: "gen_ai.user.message", body: { content: "Hello" } });
      console.log(span.spanContext().traceId);
      span.end();
    });
    await sdk.shutdown();`;

test.for(["none", "gzip"])(
  "Node's real exporters send spans and logs, with compression: %s",
  async (compression) => {
    using user = project({ "agent.mjs": PROGRAM });
    const { stdout, stderr } = await exec(process.execPath, [user.path("agent.mjs")], {
      env: {
        OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
        OTEL_EXPORTER_OTLP_ENDPOINT: server.grpcUrl,
        OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${key}`,
        OTEL_EXPORTER_OTLP_COMPRESSION: compression,
        OTEL_METRICS_EXPORTER: "none",
      },
    });
    await server.settled();
    expect(await server.get(`/traces/${stdout.trim()}`), stderr).toMatchObject({
      task: "Hello",
      inputTokens: 7,
      outputTokens: 3,
    });
  },
);

test("a batch counts once however often it is sent, and a bad span is rejected alone", async () => {
  const spans = traceOf("twice");
  expect(await call(protobuf(spans))).toEqual([0, ""]);
  expect(await call(protobuf([...spans, { ...spans[0], spanId: "0".repeat(16) }]))).toEqual([
    0,
    expect.stringContaining("all zeros"),
  ]);
  await server.settled();
  expect(await server.get(`/traces/${idOf("twice")}`)).toMatchObject({ spanCount: 20, inputTokens: 700 });
});

test("a batch may be larger than the 4 MiB that gRPC allows by default", async () => {
  const logs = readFileSync("packages/trace/fixtures/otel-openai.logs.pb");
  const spans = decodeTraces(readFileSync("packages/trace/fixtures/otel-openai.pb"), "protobuf").spans;
  spans[0].attributes.padding = "x ".repeat(3e6);
  expect([await call(logs, { ":path": LOGS }), await call(protobuf(spans))]).toEqual([
    [0, ""],
    [0, ""],
  ]);
  await server.settled();
  expect((await server.get(`/traces/${spans[0].traceId}`)).toolCalls).toBe(3);
});

const because = (code, reason) => [code, expect.stringContaining(reason)];

test("each refusal has gRPC's code for it, and says why", async () => {
  const body = protobuf(traceOf("refused"));
  const reader = (await server.api("POST", "/keys", { name: "reader", scope: "read" })).key;
  expect(await call(body, { authorization: "Bearer spr_wrong" })).toEqual(because(16, "API key"));
  expect(await call(body, { authorization: `Bearer ${reader}` })).toEqual(because(7, "scope ingest"));
  expect(await call(body, { ":path": "/other.Service/Call" })).toEqual(because(12, "traces and logs"));
  expect(await call(body, { "grpc-encoding": "zstd" })).toEqual(because(12, "zstd"));
  expect(await call(body, {}, body.length + 1)).toEqual(because(3, "not one gRPC message"));
  expect(await call(Buffer.from([10, 255, 1]))).toEqual(because(3, "Not OTLP"));
  expect(await call(Buffer.alloc(65 * 2 ** 20))).toEqual(because(8, "over 64 MiB"));
  expect(await call(gzipSync(Buffer.alloc(65 * 2 ** 20)), { "grpc-encoding": "gzip" })).toEqual(
    because(8, "after gunzip"),
  );
});

test.skipIf(CITUS)("a database that is down is a reason to try again", async () => {
  const body = protobuf(traceOf("refused"));
  await database.cluster.crash();
  expect(await call(body).finally(database.cluster.resume)).toEqual(because(14, "Try again"));
});

test("if the port is taken, the server says so and goes on", async () => {
  const other = await listen(async () => {});
  onTestFinished(other.close);
  const { port } = new URL(other.url);
  const started = await database.serve({}, "--grpc-port", port);
  expect(started.banner).toContain(`port ${port} is in use`);
  expect((await started.post(protobuf(traceOf("plain")))).status).toBe(200);
});
