import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { decodeTraces, encodeTraces } from "@spanreel/trace/otlp";
import postgres from "postgres";
import { beforeAll, expect, test } from "vitest";
import { project, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
let server: Awaited<ReturnType<typeof database.serve>>;
beforeAll(async () => {
  server = await database.serve();
});

const JSON_TYPE = { "content-type": "application/json" };
const summaryOf = async (name) => (await server.settled()) && server.get(`/traces/${idOf(name)}`);
const byId = (list) => list.toSorted((a, b) => (a.id ?? a.spanId).localeCompare(b.id ?? b.spanId));

test("both encodings, plain or gzipped, are taken and answered in kind, errors too", async () => {
  for (const [encoding, type] of [
    ["json", "application/json"],
    ["protobuf", "application/x-protobuf"],
  ]) {
    const body = encodeTraces(traceOf(encoding), encoding);
    const replies = [
      await server.post(body, { "content-type": type }),
      await server.post(gzipSync(body), { "content-type": type, "content-encoding": "gzip" }),
      await server.post("\x0a\xff{", { "content-type": type }),
    ];
    expect(replies.map(({ status, headers }) => [status, headers.get("content-type")])).toEqual([
      [200, type],
      [200, type],
      [400, type],
    ]);
    expect(await summaryOf(encoding)).toMatchObject({
      spanCount: 20,
      modelCalls: 7,
      toolCalls: 6,
      inputTokens: 700,
    });
  }
});

test("a NUL, half a surrogate pair and a large integer come back as they were sent", async () => {
  const odd = "a\0b\ud800";
  const attributes = {
    [odd]: odd,
    big: 2n ** 53n + 1n,
    "user.id": odd,
    "gen_ai.agent.name": odd,
    "spanreel.metadata": '{"n":9007199254740993}',
  };
  const spans = traceOf("odd", { loops: true, attributes }).map((span) => ({
    ...span,
    name: odd,
    startTime: span.startTime + 1n,
  }));
  await server.post(encodeTraces(spans, "json"), JSON_TYPE);
  expect(await summaryOf("odd")).toMatchObject({
    agent: odd,
    userId: odd,
    metadata: { n: 2n ** 53n + 1n },
    modes: ["loop"],
  });
  const exported = await (await fetch(`${server.url}/api/v1/traces/${idOf("odd")}/export`)).bytes();
  expect(byId(decodeTraces(exported, "json").spans)).toEqual(byId(spans));
  expect((await fetch(`${server.url}/traces/${idOf("odd")}`)).status).toBe(200);
});

test("twenty parallel batches of one trace, sent three times, give exact totals", async () => {
  const batches = traceOf("parallel", { loops: true, attributes: { "gen_ai.agent.name": "parallel" } }).map(
    (span) => protobuf([span]),
  );
  for (let round = 0; round < 3; round++) {
    expect(
      new Set((await Promise.all(batches.map((body) => server.post(body)))).map(({ status }) => status)),
    ).toEqual(new Set([200]));
    expect(await summaryOf("parallel")).toMatchObject({
      spanCount: 20,
      inputTokens: 700,
      findings: { length: 1 },
    });
    expect((await server.get("/incidents?agent=parallel")).incidents).toMatchObject([{ count: 1 }]);
  }
});

test("a run with no root is seen and flagged, and is abandoned after ten minutes' silence", async () => {
  await server.post(protobuf(traceOf("killed", { loops: true }).slice(1)));
  expect(await summaryOf("killed")).toMatchObject({ status: "running", modes: ["loop"] });
  const sql = postgres(server.databaseUrl);
  await sql`update traces set last_seen_at = now() - interval '601 s', abandon_at = now() where abandon_at is not null and id = ${idOf("killed")}`.finally(
    () => sql.end(),
  );
  await expect.poll(async () => (await summaryOf("killed")).status).toBe("abandoned");
});

test("a bad span is rejected alone, and a huge one harms no neighbour", async () => {
  const [root, ...rest] = traceOf("mixed", { attributes: { huge: "x".repeat(20e6) } });
  const reply = await server.post(
    encodeTraces([root, { ...root, spanId: "0".repeat(16) }, ...rest], "json"),
    JSON_TYPE,
  );
  expect(Number((await reply.json()).partialSuccess.rejectedSpans)).toBe(1);
  expect((await summaryOf("mixed")).spanCount).toBe(20);
});

test("what a program exports while it is being replayed is acknowledged and dropped", async () => {
  const underReplay = (span) => ({
    ...span,
    source: { ...span.source, resource: { "spanreel.under_replay": "true" } },
  });
  const reply = await server.post(
    protobuf([...traceOf("replayed").map(underReplay), ...traceOf("beside it")]),
  );
  expect([reply.status, await reply.text()]).toEqual([200, ""]);
  expect((await summaryOf("beside it")).spanCount).toBe(20);
  await expect(summaryOf("replayed")).rejects.toThrow("404");
});

test("an absurd cost does not stop the analysis", async () => {
  const spans = traceOf("dear", { loops: true }).map((span) => ({
    ...span,
    attributes: { ...span.attributes, "spanreel.cost_usd": 1e200 },
  }));
  await server.post(protobuf(spans));
  expect((await summaryOf("dear")).costUsd).toBeGreaterThan(1e200);
});

test("what is past a limit, or no OTLP, is refused with the reason", async () => {
  const bomb = await server.post(gzipSync(Buffer.alloc(65 * 2 ** 20)), {
    ...JSON_TYPE,
    "content-encoding": "gzip",
  });
  expect([bomb.status, (await bomb.json()).message]).toEqual([413, expect.stringContaining("after gunzip")]);
  expect((await server.post("[".repeat(100_000) + "]".repeat(100_000), JSON_TYPE)).status).toBe(400);
  expect((await server.post("x", { "content-type": "text/plain" })).status).toBe(415);
  await expect(server.get("/traces?from=yesterday")).rejects.toThrow(/400.*from: expected a date/);
});

test("no web page can reach it, by Origin or by a rebound name", async () => {
  expect((await server.post("", { origin: "https://evil.example" })).status).toBe(403);
  const status = await new Promise((resolve) =>
    request(`${server.url}/api/v1/traces`, { headers: { host: "evil.example" } }, (response) =>
      resolve(response.resume().statusCode),
    ).end(),
  );
  expect(status).toBe(403);
});

test("a slow database gives 503 with Retry-After", async () => {
  const sql = postgres(server.databaseUrl);
  const reply = await sql
    .begin(async (tx) => (await tx`lock table traces`) && server.post(protobuf(traceOf("slow"))))
    .finally(() => sql.end());
  expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "1"]);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toContain(
    'spanreel_refused_requests_total{signal="traces",status="503"} 1',
  );
});

test("the list filters, searches and pages", async () => {
  const attributes = {
    "user.id": "lister",
    "gen_ai.conversation.id": "talk",
    "spanreel.metadata": '{"plan":"pro"}',
  };
  await server.post(
    protobuf(
      [0, 1, 2].flatMap((n) =>
        traceOf(`100%_${n}`, { loops: n === 1, attributes, startedAt: Date.UTC(2026, 0, n + 1) }),
      ),
    ),
  );
  await server.settled();
  const count = async (query) => (await server.get(`/traces?${query}`)).traces.length;
  const queries = [
    "user=lister",
    "conversation=talk&mode=loop",
    "metadata=plan=pro&from=2026-01-02&to=2026-01-03",
    "q=/LOGS/100%25_2/",
    "q=%25",
    // The index knows no spaces, but a search does.
    "q=why+job+100%25_1",
    "q=whyjob+100%25_1",
    "q=why+jo+b+100%25_1",
  ];
  expect(await Promise.all(queries.map(count))).toEqual([3, 1, 1, 1, 3, 1, 0, 0]);
  const { nextCursor } = await server.get("/traces?user=lister&limit=2");
  expect(await server.get(`/traces?user=lister&limit=2&cursor=${nextCursor}`)).toMatchObject({
    traces: [{ id: idOf("100%_0") }],
    nextCursor: null,
  });
});

test("import agrees with check, twice over, and an export carries all of it to an empty database", async () => {
  const fixtures = readdirSync("packages/trace/fixtures")
    .filter((name) => name.endsWith(".pb"))
    .map((name) => `packages/trace/fixtures/${name}`);
  const log = JSON.stringify({
    id: "log-1",
    messages: [
      { role: "user", content: "Hi" },
      { role: "assistant", content: "Hello." },
    ],
  });
  using user = project({ "log.jsonl": `\ufeff${log}\r\n\r\n{broken\r\n` });
  const [from, to] = [await database.serve(), await database.serve()];
  const files = [...fixtures, user.path("log.jsonl")];
  for (const _ of [1, 2])
    expect(await spanreel(["import", ...files], from)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("log.jsonl:3"),
    });
  const summaries = async (on) => byId((await on.get("/traces")).traces);
  expect(await summaries(from)).toEqual(byId((await spanreel(["check", "--json", ...files])).lines()));

  const [{ id }] = await summaries(from);
  await from.api("PUT", `/traces/${id}/marks/run`, { verdict: "wrong", reason: "Rude" });
  await from.api("POST", `/traces/${id}/notes`, { text: "See this" });
  await from.api("POST", `/traces/${id}/scores`, { reward: 1 });
  await from.settled();
  await from.api("PATCH", `/incidents/${(await from.get("/incidents")).incidents[0].id}`, {
    status: "muted",
  });
  await spanreel(["export", user.path("all.jsonl.gz")], from);
  expect((await spanreel(["import", user.path("all.jsonl.gz")], to)).code).toBe(0);
  for (const path of ["/traces", `/traces/${id}/annotations`, "/incidents"])
    expect(await to.get(path)).toEqual(await from.get(path));
});

test("the chat logs of a conversation are listed in the order of their file", async () => {
  const tasks = Array.from({ length: 12 }, (_, n) => `Turn ${n}`);
  const logs = tasks.map((content) => ({
    metadata: { conversationId: "logged" },
    messages: [{ role: "user", content }],
  }));
  using user = project({ "logs.json": JSON.stringify(logs) });
  await spanreel(["import", user.path("logs.json")], server);
  const { traces } = await server.get("/traces?conversation=logged&order=asc");
  expect(traces.map(({ task }) => task)).toEqual(tasks);
});

test("log records that arrive before their spans still count", async () => {
  const file = (name) => readFileSync(`packages/trace/fixtures/${name}.pb`);
  await server.post(file("otel-openai.logs"), {}, "/v1/logs");
  await server.post(file("otel-openai"));
  await server.settled();
  expect(
    (await server.get(`/traces/${decodeTraces(file("otel-openai"), "protobuf").spans[0].traceId}`)).toolCalls,
  ).toBe(3);
});

test("a server can redact what an exporter did not", async () => {
  const careful = await database.serve({ SPANREEL_REDACT: "personal" });
  await careful.post(protobuf(traceOf("ana@example.org")));
  await careful.settled();
  expect((await careful.get(`/traces/${idOf("ana@example.org")}`)).task).toMatch(
    /job \[REDACTED:\w+\] failed/,
  );
});
