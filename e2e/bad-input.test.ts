import { gzipSync } from "node:zlib";
import { decodeTraces } from "@spanreel/trace/otlp";
import { chat, said, span } from "@spanreel/trace/testing/spans";
import { beforeAll, expect, test } from "vitest";
import { project, spanreel } from "./testing/product.ts";
import { query, sharedDatabase } from "./testing/shared-database.ts";
import {
  idOf,
  imageChat,
  integerBomb,
  protobuf,
  stall,
  tooLargeToAnalyse,
  traceOf,
} from "./testing/workload.ts";

// A small heap, so that inputs which are quick to make do what far larger ones would do to a usual one.
const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=200" };
const GZIP = { "content-encoding": "gzip" };
const database = sharedDatabase();
let server: Awaited<ReturnType<typeof database.serve>>;
beforeAll(async () => {
  server = await database.serve(SMALL_HEAP);
});

const textAt = async (path) => (await fetch(server.url + path)).text();
const summaryOf = async (name, on = server) => (await on.settled()) && on.get(`/traces/${idOf(name)}`);
const inTrace = (name, spans) => spans.map((made) => ({ ...made, traceId: idOf(name) }));

async function expectOthersServed(name) {
  expect((await server.post(protobuf(traceOf(name)))).status).toBe(200);
  await expect.poll(() => server.get(`/traces/${idOf(name)}`)).toMatchObject({ spanCount: 20 });
}

test("an image that is resent with every call is stored once, and its project exports and imports", async () => {
  const spans = imageChat("image", 70, 1e6);
  for (let from = 0; from < spans.length; from += 5) await server.post(protobuf(spans.slice(from, from + 5)));
  const summary = await summaryOf("image");
  expect(summary).toMatchObject({ status: "ok", modelCalls: 70, answer: "It’s chart 69." });
  const [{ bytes }] = await query(
    server,
    (sql) => sql`select bytes::int from traces where id = ${idOf("image")}`,
  );
  expect(bytes).toBeLessThan(1.2e6);
  const { span: shown } = JSON.parse(await textAt(`/traces/${idOf("image")}/detail?span=${spans[9].spanId}`));
  expect(shown.attributes["input.value"] === spans[9].attributes["input.value"]).toBe(true);

  using user = project();
  const other = await database.serve(SMALL_HEAP);
  await spanreel(["export", user.path("all.jsonl")], server);
  const lines = user.read("all.jsonl").split("\n");
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(9e6);
  expect(await spanreel(["import", user.path("all.jsonl")], other)).toMatchObject({ code: 0 });
  expect(await summaryOf("image", other)).toEqual(summary);
});

test("a long text that is resent is read once, in whatever attribute its history is", async () => {
  const first = { role: "user", content: "Sum up this report’s findings. ".repeat(50_000) };
  const calls = Array.from({ length: 80 }, (_, turn) => {
    const messages = [
      first,
      { role: "assistant", content: "Which part?" },
      { role: "user", content: `Part ${turn}` },
    ];
    return span(turn + 2, 1, {
      "openinference.span.kind": "LLM",
      "input.value": JSON.stringify({ messages }),
    });
  });
  while (calls.length > 0) await server.post(protobuf(inTrace("report", calls.splice(0, 8))));
  expect(await summaryOf("report")).toMatchObject({ modelCalls: 80 });
});

test("a trace whose analysis dies is set aside, says why, and is tried again only when asked", async () => {
  const failures = () => server.log().match(/An analysis failed/g)?.length;
  await server.post(protobuf(tooLargeToAnalyse("deadly", 8e6)));
  await expectOthersServed("beside the deadly one");
  expect(await summaryOf("deadly")).toMatchObject({
    status: "error",
    warnings: [expect.stringContaining("lack of memory")],
  });
  expect(await textAt(`/traces/${idOf("deadly")}`)).toContain("could not be analysed");
  expect(await server.get("/health")).toEqual({ status: "ok", setAside: 1 });
  expect(await textAt("/metrics")).toContain("spanreel_traces_set_aside 1");
  expect(
    decodeTraces(Buffer.from(await textAt(`/api/v1/traces/${idOf("deadly")}/export`)), "json").spans,
  ).toHaveLength(1);

  await server.post(protobuf(inTrace("deadly", [span(2, 1, {})])));
  expect([(await summaryOf("deadly")).spanCount, failures()]).toEqual([2, 3]);

  await query(
    server,
    (sql) => sql`update contents set body = '''[]' where trace_id = ${idOf("deadly")} and length(body) > 1e6`,
  );
  await spanreel(["reanalyze"], server);
  expect(await server.get("/health")).toEqual({ status: "ok" });
});

test("uploads that stall keep nobody out, and time out", async () => {
  const stalled = [];
  for (const _ of [1, 2, 3]) stalled.push(await stall(server.url, 60 * 2 ** 20, 50 * 2 ** 20));
  stalled.push(...(await Promise.all(Array.from({ length: 150 }, () => stall(server.url, 10_000, 1024)))));
  await expectOthersServed("beside the stalled ones");
  const statuses = await Promise.all(stalled.map(async ({ reply }) => (await reply).slice(9, 12)));
  // Three of the large ones do not fit.
  expect(statuses.sort()).toEqual([...Array(152).fill("408"), "503"]);
});

test("a small body that inflates to too many items is refused, in either encoding and by the API", async () => {
  const json = gzipSync(`{"resourceSpans":[${"{},".repeat(16e6)}{}]}`);
  const asJson = { ...GZIP, "content-type": "application/json" };
  for (const [body, headers, path] of [
    [integerBomb(16e6), GZIP],
    [json, asJson],
    [json, asJson, "/v1/logs"],
    [json, asJson, "/api/v1/replays"],
  ]) {
    const reply = await server.post(body, headers, path);
    expect([reply.status, await reply.text()]).toEqual([
      413,
      expect.stringContaining("over 2,000,000 items"),
    ]);
  }
  await expectOthersServed("after the bombs");
});

test("an answer that Markdown cannot bear is shown as text", async () => {
  const tangled = [
    ">".repeat(2990),
    "- ".repeat(1495),
    `${"*a ".repeat(490)}${"b* ".repeat(490)}`,
    `${"|a".repeat(400)}\n${"|-".repeat(400)}${"\nb".repeat(600)}`,
  ];
  const answers = [...tangled, "**Fine**"];
  const attributes = (answer) =>
    chat([said("user", "Hello")], said("assistant", answer), { "gen_ai.conversation.id": "tangled" });
  await server.post(
    protobuf(answers.flatMap((answer) => inTrace(answer, [span(1, null, attributes(answer))]))),
  );
  await server.settled();
  const page = await textAt("/traces/conversation?id=tangled");
  expect(page.match(/<pre[^>]*>(?:&gt;&gt;|- - |\*a |\|a)/g)).toHaveLength(tangled.length);
  expect(page).toContain("<strong>Fine</strong>");
});

test.for([
  ["spans", (sql) => sql`span_count = 99999`],
  ["bytes", (sql) => sql`bytes = 252 * 2 ^ 20 - 1500`],
])("a trace that is full of %s takes no more, but for its root", async ([name, nearlyFull]) => {
  const child = (n) => span(n, 1, { note: `${n} `.repeat(500) });
  await server.post(protobuf(inTrace(name, [child(2)])));
  await query(server, (sql) => sql`update traces set ${nearlyFull(sql)} where id = ${idOf(name)}`);
  const reply = await server.post(protobuf(inTrace(name, [child(2), child(3), child(4), child(5)])));
  expect(await reply.text()).toContain("A trace holds at most");
  expect(
    await (await server.post(protobuf(inTrace(name, [span(1, null, { note: "x ".repeat(5000) })])))).text(),
  ).toBe("");
  const summary = await summaryOf(name);
  expect([summary.spanCount, summary.status === "running"]).toEqual([3, false]);
});
