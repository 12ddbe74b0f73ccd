import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startLocalDatabase } from "@spanreel/store/local/local-database";
import postgres from "postgres";
import { type Server, serve } from "../e2e/testing/product.ts";
import { COPY_SPANS, fill } from "./fill.ts";
import { makeLoad, rateOf } from "./load.ts";
import { median, msOf, percentileOf, report } from "./measure.ts";
import { bytesIn, get, type Options } from "./stack.ts";
import { weeklyPages } from "./weekly-pages.ts";

export async function scale({ load: generator, spans = "1e6", data }: Options) {
  const folder = data ?? (await mkdtemp(join(tmpdir(), "spanreel-bench-")));
  const database = await startLocalDatabase(folder);
  const sql = postgres(database.url, { onnotice: () => {} });
  const server = await serve({ DATABASE_URL: database.url });
  try {
    await fill(server, sql, generator, Number(spans));
    const stored = (await server.settled()).spans;
    report("Spans stored", stored / 1e6, "million");
    report("Disk, indexes included", (await bytesIn(sql)) / stored, "bytes a span");
    await reading(server, sql);
    await writing(server, sql, generator, Math.max(1, Math.floor(stored / 10 / COPY_SPANS)));
  } finally {
    await Promise.all([server.stop(), sql.end()]);
    await database.stop();
    if (!data) await rm(folder, { recursive: true });
  }
  await weeklyPages(Math.min(Number(spans), 1e6));
}

async function reading(server: Server, sql: postgres.Sql) {
  // Ids are random, so these are of every age, and most of them are in no cache.
  const rows =
    await sql`select summary from summaries where trace_id > md5(random()::text) order by trace_id limit 201`;
  const traces = rows.map(({ summary }) => JSON.parse(summary));
  const phrase = (n: number) => encodeURIComponent(traces[n].task.split(" ").slice(-3).join(" "));
  const requests = {
    list: () => "/api/v1/traces",
    filter: (n) =>
      `/api/v1/traces?${["mode=loop", "mode=hijack", `agent=${traces[0].agent}&status=ok`, "user=nobody"][n % 4]}`,
    "open a trace": (n) => `/api/v1/traces/${traces[n].id}/export`,
    search: (n) => `/api/v1/traces?q=${[phrase(n), traces[n].id.slice(4, 16), "no-such-text", "log"][n % 4]}`,
    "the overview page": () => "/?range=30d",
    "the list page": () => "/traces",
    "the next run to review": (n) => `/traces/review?after=${traces[n].id}`,
    "a trace's page": (n) => `/traces/${traces[100 + n].id}`,
  };
  for (const [name, pathOf] of Object.entries(requests)) {
    await get(server, pathOf(100));
    report(`p95: ${name}`, await percentileOf(0.95, 100, (n) => msOf(() => get(server, pathOf(n)))), "ms");
  }
}

/** The load's rate, and then its rate while retention deletes some copies. */
async function writing(server: Server, sql: postgres.Sql, generator: string | undefined, copies: number) {
  const seed = Date.now() % 1e9;
  const loads = [];
  for (let n = 0; n < 4; n++) loads.push(await makeLoad(generator, seed + n));
  const calm = median([await rateOf(server, loads.pop()), await rateOf(server, loads.pop())]);
  report("Ingest, stored and analysed", calm, "spans/s");

  const { count } = await sql`
    update traces set last_seen_at = now() - interval '400 days'
    where revision in (select distinct revision from traces where revision < 0 order by 1 limit ${copies})`;
  const expired = async () =>
    (await sql`select from traces where last_seen_at < now() - interval '365 days'`).count;
  await server.api("PATCH", "/project", { retentionDays: 365 });
  while ((await expired()) === count) await setTimeout(100);
  const startedAt = performance.now();
  const rates = [];
  for (const load of loads) {
    const rate = await rateOf(server, load);
    // A load that outlasted the deletion had the machine to itself for a while.
    if ((await expired()) > 0 || rates.length === 0) rates.push(rate);
  }
  report(`The same, while retention deletes ${count * 20} spans`, (100 * Math.min(...rates)) / calm, "%");
  while ((await expired()) > 0) await setTimeout(500);
  report("That deletion took", (performance.now() - startedAt) / 1000, "s");
  await server.api("PATCH", "/project", { retentionDays: null });
}
