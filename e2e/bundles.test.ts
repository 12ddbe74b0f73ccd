import { openStore } from "@spanreel/store/open-store";
import { deleteTraces } from "@spanreel/store/records/deletion";
import { ingest } from "@spanreel/store/spans/ingest";
import { exportTrace, loadSpan, loadTrace } from "@spanreel/store/spans/load";
import { chat, said, span } from "@spanreel/trace/testing/spans";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
let store: Awaited<ReturnType<typeof openStore>>;
beforeAll(async () => {
  store = await openStore(await database.another());
});
afterAll(() => store.close());

const send = (spans, logs = []) => ingest(store, "default", { spans, logs });
const inTrace = (name, spans) => spans.map((one) => ({ ...one, traceId: idOf(name) }));
const byId = (spans) => spans.toSorted((a, b) => a.spanId.localeCompare(b.spanId));
const exported = async (name) => [...(await exportTrace(store, "default", idOf(name)))].flat();

async function rowsOf(name) {
  const count = async (table) =>
    (await store.sql`select from ${store.sql(table)} where trace_id = ${idOf(name)}`).count;
  return { bundles: await count("bundles"), spans: await count("spans") };
}

async function sizeOf(name) {
  return (await store.sql`select span_count, bytes, revision from traces where id = ${idOf(name)}`)[0];
}

test("only a small trace that has ended is one row", async () => {
  const large = inTrace("large", [span(1, null, { text: "long ".repeat(30_000) })]);
  await send([...traceOf("whole"), ...traceOf("running").slice(1), ...large]);
  expect(await Promise.all(["whole", "running", "large"].map(rowsOf))).toEqual([
    { bundles: 1, spans: 0 },
    { bundles: 0, spans: 19 },
    { bundles: 0, spans: 1 },
  ]);
  expect(await deleteTraces(store, "default", [idOf("whole")])).toBe(1);
  expect(await rowsOf("whole")).toEqual({ bundles: 0, spans: 0 });
});

test("a trace reads alike as one row and as many, and sending it again adds nothing", async () => {
  const image = `data:image/png;base64,${"QUJD".repeat(10_000)}`;
  const odd = "two\n\nlines\r\0 ’ \ud800 ".repeat(20);
  const spans = [
    ...traceOf("both", { attributes: { odd, plain: "’ ".repeat(100) } }),
    ...inTrace("both", [span(99, 1, chat([said("user", image)], said("assistant", "A cat.")))]),
  ];
  const logs = ["first", "second"].map((name) => ({
    traceId: idOf("both"),
    spanId: spans[0].spanId,
    event: { name, time: 5n, attributes: { odd } },
  }));
  const read = async () => ({
    size: await sizeOf("both"),
    exported: await exported("both"),
    singly: await Promise.all(
      byId(spans).map(({ spanId }) => loadSpan(store, "default", idOf("both"), spanId)),
    ),
    unknown: await loadSpan(store, "default", idOf("both"), "f".repeat(16)),
    run: (await loadTrace(store, "default", idOf("both"), undefined, { withoutBlobs: true })).run,
  });

  await send(spans, logs);
  const asOne = await read();
  expect(await rowsOf("both")).toEqual({ bundles: 1, spans: 0 });
  const sent = byId([{ ...spans[0], events: logs.map(({ event }) => event) }, ...spans.slice(1)]);
  expect(asOne).toMatchObject({ exported: sent, singly: sent, unknown: null });
  expect(JSON.stringify(asOne.run)).toContain("more characters");

  await send(spans, logs);
  expect(await rowsOf("both")).toEqual({ bundles: 0, spans: 21 });
  expect(await read()).toEqual(asOne);
});

test("batches that race for a trace leave each span once, and the size that it has when sent whole", async () => {
  const [raced, whole] = ["raced", "at once"].map((name) => inTrace(name, traceOf("same", { startedAt: 1 })));
  const withRoot = (from) => [raced[0], ...raced.slice(from, from + 8)];
  await Promise.all([...[1, 5, 9, 13].map((from) => send(withRoot(from))), send(whole)]);
  expect(await exported("raced")).toEqual(byId(raced));
  expect(await sizeOf("raced")).toMatchObject({ span_count: 20, bytes: (await sizeOf("at once")).bytes });
});

test("a span's times come back to the nanosecond, however far apart they are", async () => {
  const startTime = 2n ** 62n + 1n;
  const durations = [0n, 1n, -5n, 2n ** 53n - 1n, 2n ** 53n + 1n, -startTime];
  const spans = durations.map((duration, n) => ({
    ...span(n + 1, null),
    startTime,
    endTime: startTime + duration,
  }));
  await send(inTrace("times", spans));
  expect(await exported("times")).toEqual(inTrace("times", spans));
});

test("a history comes back to the letter, however it differs from the one before", async () => {
  const [a, b, c, d] = ["a", "b", "c", "d"].map((text) => JSON.stringify(said("user", text.repeat(100))));
  const histories = [
    `[${a}]`,
    `[${a}, ${b}]`,
    `[${a}, ${b}, ${c}]`,
    `[${a}, ${b}, ${c},${d}]`,
    `[${a}, ${b}, ${c}, ${d.slice(0, 50)}`,
    `[${a}, ${b}]`,
    `[${a}, ${d}, ${c}]`,
    `{"messages": [${a}, ${d}, ${c}], "model": "m"}`,
    `{"messages": [${a}, ${d}, ${c}, ${b}], "model": "n"}`,
  ];
  await send(
    inTrace(
      "histories",
      histories.map((history, n) => span(n + 1, null, { history })),
    ),
  );
  expect((await exported("histories")).map(({ attributes }) => attributes.history)).toEqual(histories);
});
