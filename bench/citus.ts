import { deepStrictEqual } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startDatabase } from "@spanreel/store/testing/database";
import postgres from "postgres";
import { everythingIn } from "../e2e/testing/everything.ts";
import { type Server, serve, spanreel } from "../e2e/testing/product.ts";
import { countStoredSpans, SPANS_IN } from "../e2e/testing/stored-spans.ts";
import { analysed, makeLoad, type Request, requestsOf, SPANS_A_REQUEST, send, sendAll } from "./load.ts";
import { report } from "./measure.ts";
import { cpuSeconds, type Options, postmasterOf, start } from "./stack.ts";

const SETTINGS = `
shared_preload_libraries = 'citus, pg_stat_statements'
wal_level = logical
max_worker_processes = 16
citus.recover_2pc_interval = 5s
citus.node_conninfo = 'sslmode=disable'
`;

type Node = Awaited<ReturnType<typeof startNode>>;

const spansIn = (requests: Request[]) => requests.length * SPANS_A_REQUEST;

async function startNode() {
  const database = await startDatabase();
  await database.crash();
  writeFileSync(join(database.path, "postgresql.auto.conf"), SETTINGS);
  writeFileSync(join(database.path, "pg_hba.conf"), "host all all 127.0.0.1/32 trust\n");
  await database.resume();
  const sql = postgres(database.url, { max: 2, onnotice: () => {} });
  await sql`create extension pg_stat_statements`;
  await sql`create extension citus`;
  return {
    ...database,
    sql,
    port: Number(new URL(database.url).port),
    [Symbol.asyncDispose]: () => sql.end({ timeout: 0 }).then(database.stop),
  };
}

async function hasCitus() {
  const database = await startDatabase();
  const sql = postgres(database.url);
  const { count } = await sql`select from pg_available_extensions where name = 'citus'`;
  await sql.end().then(database.stop);
  return count > 0;
}

/** Starts a cluster of its own, since it has to kill a node. */
export async function citus({ load: generator, spans = "1e5" }: Options) {
  if (!(await hasCitus())) return console.log("Skipped citus, which this machine's Postgres lacks.");
  await using coordinator = await startNode();
  await using first = await startNode();
  await using second = await startNode();
  await using third = await startNode();
  const { sql, url } = coordinator;
  await sql`select citus_set_coordinator_host('127.0.0.1', ${coordinator.port})`;
  for (const { port } of [first, second]) await sql`select citus_add_node('127.0.0.1', ${port})`;
  const { code, output } = await spanreel(["db", "distribute"], { env: { DATABASE_URL: url } });
  if (code !== 0) throw new Error(output);

  const server = await serve({ DATABASE_URL: url });
  try {
    const requests = await makeLoad(generator, 1, Number(spans));
    await spread(server, requests, coordinator, [first, second]);
    await sameAsOnOneNode(requests, url);
    const sent = await underLoad(server, generator, async () => {
      await sql`select citus_add_node('127.0.0.1', ${third.port})`;
      await sql`select citus_rebalance_start()`;
      await sql`select citus_rebalance_wait()`;
      await first.crash();
      await setTimeout(10_000);
      await first.resume();
      await setTimeout(10_000);
    });
    await expectExact(server, sql, spansIn(requests) + sent);
    await reportRows(coordinator, [first, second, third]);
  } finally {
    await server.stop();
  }
}

async function spread(server: Server, requests: Request[], coordinator: Node, workers: Node[]) {
  const nodes = [coordinator, ...workers];
  const cpu = () => nodes.map(({ path }) => cpuSeconds(postmasterOf(path)));
  for (const { sql } of nodes) await sql`select pg_stat_statements_reset()`;
  const before = cpu();
  await sendAll(server, requests);
  await analysed(server);
  const used = cpu().map((seconds, n) => seconds - before[n]);
  for (const [n, { sql }] of nodes.entries()) {
    const name = n === 0 ? "The coordinator" : `Worker ${n}`;
    const [{ calls }] = await sql`select sum(calls)::int as calls from pg_stat_statements`;
    report(name, calls, "statements");
    report(name, (used[n] * 1e6) / spansIn(requests), "µs of CPU a span");
  }
  report("The coordinator's share of the cluster's CPU", (100 * used[0]) / used.reduce((a, b) => a + b), "%");
  await reportRows(coordinator, workers);
}

async function reportRows({ sql }: Node, workers: Node[]) {
  const [asRows, inBundles] = await Promise.all(
    Object.entries(SPANS_IN).map(
      ([table, query]) =>
        sql`select nodeport, result::int from run_command_on_placements(${table}::text::regclass, ${query})`,
    ),
  );
  for (const [n, { port }] of workers.entries()) {
    const [own, bundled] = [asRows, inBundles].map((shards) =>
      shards.filter(({ nodeport }) => nodeport === port),
    );
    report(
      `Worker ${n + 1}, in ${own.length} shards`,
      [...own, ...bundled].reduce((sum, { result }) => sum + result, 0),
      "spans",
    );
  }
}

async function sameAsOnOneNode(requests: Request[], distributedUrl: string) {
  await using single = await start();
  const before = cpuSeconds(single.postgresPid);
  await sendAll(single.server, requests);
  await analysed(single.server);
  report(
    "One Postgres",
    ((cpuSeconds(single.postgresPid) - before) * 1e6) / spansIn(requests),
    "µs of CPU a span",
  );
  const [spreadOut, whole] = await Promise.all([distributedUrl, single.url].map(everythingIn));
  deepStrictEqual(spreadOut, whole);
  report("The same on both, with their findings, incidents and charts", whole.summaries.length, "summaries");
}

/** Two exporters send until the disturbance is over. Gives the spans that were acknowledged. */
async function underLoad(server: Server, generator: string | undefined, disturb: () => Promise<void>) {
  const next = await requestsOf(generator, 2, Date.now());
  const sent = { spans: 0, retries: 0, isOver: false };
  async function exporter() {
    while (!sent.isOver) {
      const retries = await send(server, next());
      sent.retries += retries;
      sent.spans += SPANS_A_REQUEST;
      await setTimeout(500);
    }
  }
  const disturbed = disturb().finally(() => Object.assign(sent, { isOver: true }));
  await Promise.all([exporter(), exporter(), disturbed]);
  report("Acknowledged while a worker was added, and another killed", sent.spans, "spans");
  report("Requests answered with 503 meanwhile", sent.retries, "");
  return sent.spans;
}

async function expectExact(server: Server, sql: postgres.Sql, spans: number) {
  const one = async (query) => Number(Object.values((await query)[0])[0]);
  const found = {
    counted: (await server.settled()).spans,
    rows: await countStoredSpans(sql),
    runs: await one(sql`select sum(runs) from run_rollups`),
    tokens: await one(sql`select sum(tokens) from run_rollups`),
    health: await server.get("/health"),
  };
  const tokens = await one(sql`select sum(tokens) from summaries`);
  deepStrictEqual(found, { counted: spans, rows: spans, runs: spans / 20, tokens, health: { status: "ok" } });
  report("Stored once each, and counted once in the charts", spans, "spans");
}
