import { readFileSync } from "node:fs";
import { startDatabase } from "@spanreel/store/testing/database";
import postgres from "postgres";
import { lacksBrowser, launchBrowser } from "../e2e/testing/browser.ts";
import { exec, type Server, serve } from "../e2e/testing/product.ts";
import { idOf, protobuf, traceOf } from "../e2e/testing/workload.ts";
import { medianOf, msOf, percentileOf, report } from "./measure.ts";

const TRACES = 5000;
const DAY_MS = 86_400_000;

/** A server on a Postgres of its own, with fsync on. */
async function start() {
  const database = await startDatabase();
  const server = await serve({ DATABASE_URL: database.url });
  const sql = postgres(database.url);
  return {
    server,
    sql,
    [Symbol.asyncDispose]: () => Promise.all([server.stop(), sql.end()]).then(database.stop),
  };
}

/** Where no generator is named. Like one, it makes its requests before the clock starts. */
function sendOwn(server: Server, seed: number, startedAt: number) {
  const traceAt = (n: number) =>
    traceOf(`${seed}-${n}`, { loops: n % 20 === 0, startedAt: startedAt + n * 1000 });
  const bodies = Array.from({ length: TRACES / 25 }, (_, batch) =>
    protobuf(Array.from({ length: 25 }, (_, n) => traceAt(batch * 25 + n)).flat()),
  );
  async function exporter() {
    for (let body = bodies.pop(); body; body = bodies.pop()) await server.post(body);
  }
  return msOf(() => Promise.all([1, 2, 3, 4].map(exporter)));
}

/** Sends 5,000 traces of 20 spans, and gives the spans a second until the last was analysed. */
async function load(server: Server, generator: string | undefined, seed: number) {
  const startedAt = Date.now() - (seed % 10) * 2 * DAY_MS - DAY_MS;
  const before = (await server.settled()).spans;
  const flags = [
    "--url",
    `${server.url}/v1/traces`,
    "--traces",
    TRACES,
    "--batch",
    25,
    "--concurrency",
    4,
    "--seed",
    seed,
    "--t0",
    startedAt,
  ].map(String);
  const sendingMs = generator
    ? (await exec(process.execPath, [generator, ...flags])).lines()[0].seconds * 1000
    : await sendOwn(server, seed, startedAt);
  const ms = sendingMs + (await msOf(server.settled));
  const stored = (await server.settled()).spans - before;
  if (stored !== TRACES * 20) throw new Error(`${stored} spans were stored, not ${TRACES * 20}.`);
  return stored / (ms / 1000);
}

function megabytes({ pid }: Server, field: "VmRSS" | "VmHWM") {
  return (
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024
  );
}

async function get(server: Server, path: string) {
  const response = await fetch(server.url + path);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
}

export async function ingest({ load: generator }: { load?: string }) {
  await using bench = await start();
  const { server, sql } = bench;
  const isLinux = process.platform === "linux";
  if (isLinux) report("Memory, idle", megabytes(server, "VmRSS"), "MB");
  await get(server, "/");
  if (isLinux) report("Memory, idle, with the web app loaded", megabytes(server, "VmRSS"), "MB");
  report("Ingest, stored and analysed", await load(server, generator, 1), "spans/s");
  if (isLinux) report("Memory, at its peak under load", megabytes(server, "VmHWM"), "MB");
  const [{ bytes }] =
    await sql`select sum(pg_total_relation_size(relid))::float8 as bytes from pg_stat_user_tables`;
  report("Disk, indexes included", bytes / (TRACES * 20), "bytes a span");
}

export async function growth() {
  await using bench = await start();
  const { server } = bench;
  async function send(name: string, spanCount: number) {
    const [root, ...rest] = traceOf(name, { calls: Math.ceil(spanCount / 3) });
    const spans = [...rest.slice(0, spanCount - 1), root];
    const bodies = Array.from({ length: spanCount / 50 }, (_, n) =>
      protobuf(spans.slice(n * 50, n * 50 + 50)),
    );
    return msOf(async () => {
      for (const body of bodies) await server.post(body);
      await server.settled();
    });
  }
  const small = await medianOf(5, (run) => send(`small ${run}`, 1000));
  report(
    "10,000 spans in 200 batches, against 1,000 in 20",
    (await medianOf(5, (run) => send(`large ${run}`, 10_000))) / small,
    "times",
  );

  if (lacksBrowser()) return;
  await using browser = await launchBrowser();
  async function open(name: string) {
    await using page = await browser.newPage();
    return await msOf(async () => {
      await page.goto(`${server.url}/traces/${idOf(name)}`, { waitUntil: "commit" });
      // The detail is fetched by the page's own script, so by then the page answers to clicks.
      // This looks on every frame, where a locator's wait would look as seldom as twice a second.
      await page.waitForFunction(() => document.querySelector("[aria-label=Detail] summary"));
    });
  }
  // So that neither the browser's start nor the web app's is counted.
  await open("small 0");
  const times: number[] = [];
  for (let run = 0; run < 5; run++) times.push((await open(`large ${run}`)) / 1000);
  report("A 10,000-span trace is usable in", await medianOf(5, async (run) => times[run]), "s");
  report("The slowest of those five", Math.max(...times), "s");
}

export async function scale({ load: generator }: { load?: string }) {
  await using bench = await start();
  const { server } = bench;
  const empty = await load(server, generator, 1);
  for (let seed = 2; seed <= 10; seed++) await load(server, generator, seed);
  report(
    "Ingest at 1M spans, against an empty database",
    (100 * (await load(server, generator, 11))) / empty,
    "%",
  );

  const { traces } = await server.get("/traces?limit=200");
  const word = (n: number) => encodeURIComponent(traces[n].task.split(" ").slice(-3).join(" "));
  const requests = {
    list: () => "/api/v1/traces",
    filter: (n) =>
      `/api/v1/traces?${["mode=loop", "mode=hijack", `agent=${traces[0].agent}&status=ok`, "user=nobody"][n % 4]}`,
    "open a trace": (n) => `/api/v1/traces/${traces[n].id}/export`,
    search: (n) => `/api/v1/traces?q=${[word(n), traces[n].id.slice(4, 16), "no-such-text", "log"][n % 4]}`,
    "the overview page": () => "/?range=30d",
    "the list page": () => "/traces",
    "a trace's page": (n) => `/traces/${traces[n].id}`,
  };
  for (const [name, pathOf] of Object.entries(requests)) {
    await get(server, pathOf(199));
    report(
      `At 1M spans, p95: ${name}`,
      await percentileOf(0.95, 100, (n) => msOf(() => get(server, pathOf(n)))),
      "ms",
    );
  }
}
