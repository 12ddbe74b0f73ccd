import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { transact } from "@spanreel/store/database";
import { migrate } from "@spanreel/store/migrate";
import { openStore } from "@spanreel/store/open-store";
import { toBundles } from "@spanreel/store/spans/bundle";
import { ingest, storeBundles } from "@spanreel/store/spans/ingest";
import { describe, expect, onTestFinished, test } from "vitest";
import { everythingIn } from "./testing/everything.ts";
import { project, spanreel } from "./testing/product.ts";
import { CITUS, query, sharedDatabase } from "./testing/shared-database.ts";
import { protobuf, sendUntilTaken, traceOf } from "./testing/workload.ts";

if (!CITUS) process.stderr.write("\nTESTS ON CITUS SKIPPED, since SPANREEL_TEST_CITUS names no cluster.\n\n");

const database = sharedDatabase();
const distribute = (DATABASE_URL) =>
  spanreel(["db", "distribute", "--shards", "4"], { env: { DATABASE_URL } });
const numbers = (count) => Array.from({ length: count }, (_, n) => n);

async function opened(url) {
  const store = await openStore(url);
  onTestFinished(store.close);
  return store;
}

test("with no Citus, `db distribute` says what is missing", async () => {
  expect(await distribute(await database.cluster.another())).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^spanreel: This Postgres does not run Citus\..*\n$/),
  });
  expect((await distribute(undefined)).stderr).toContain("Set DATABASE_URL");
});

test("a later migration applies, and on Citus a table of traces' rows is distributed with it", async () => {
  const store = await opened(await database.another());
  await ingest(store, "default", { spans: traceOf("before").slice(1), logs: [] });
  using user = project();
  cpSync("prisma/migrations", user.path("migrations"), { recursive: true });
  mkdirSync(user.path("migrations/29990101000000_later"));
  writeFileSync(
    user.path("migrations/29990101000000_later/migration.sql"),
    `ALTER TABLE "spans" ADD COLUMN "later" TEXT DEFAULT 'a;b';
CREATE INDEX "spans_later_idx" ON "spans"("later");
CREATE TABLE "later" ("project" TEXT COLLATE "C", "trace_id" TEXT COLLATE "C", PRIMARY KEY ("project","trace_id"));
INSERT INTO "later" SELECT "project", "id" FROM "traces";
`,
  );
  await migrate(store, user.path("migrations"));
  const { sql } = store;
  expect(await sql`select later from spans join later using (project, trace_id)`).toEqual(
    Array(19).fill({ later: "a;b" }),
  );
  if (CITUS) expect(await sql`select from citus_tables where table_name = 'later'::regclass`).toHaveLength(1);
});

test("no ingest waits for another, unless they share a trace", async () => {
  const store = await opened(await database.another());
  const part = (prefix, from, to) => ({
    spans: numbers(30).flatMap((n) => traceOf(prefix + n).slice(from, to)),
    logs: [],
  });
  const impatient = { sql: store.sql, patienceSeconds: 2 };
  await ingest(store, "default", part("held", 10));
  await transact(store, async (sql) => {
    await storeBundles(sql, "default", toBundles(part("held", 0, 10)), {});
    await ingest(impatient, "default", part("free", 10));
    await ingest(impatient, "default", part("free", 0, 10));
    await expect(ingest(impatient, "default", part("held", 0))).rejects.toThrow("lock timeout");
  });
  expect(await store.sql`select sum(span_count)::int from traces`).toEqual([{ sum: 1200 }]);
});

describe.skipIf(!CITUS)("on Citus", () => {
  test("`db distribute` says which step is missing, and can be run twice", async () => {
    const databaseUrl = await database.citus.another();
    const run = (statement) => query({ databaseUrl }, (sql) => sql.unsafe(statement));
    expect((await distribute(databaseUrl)).stdout).toMatch(
      /^Distributed \d+ tables: 4 shards, and \d workers/,
    );
    expect((await distribute(databaseUrl)).stdout).toMatch(/^It was distributed already/);
    expect(await run("select distinct colocation_id from citus_tables")).toHaveLength(1);

    const bare = await database.citus.another({ bare: true });
    expect((await distribute(bare)).stderr).toContain("create extension citus");
    await query({ databaseUrl: bare }, (sql) => sql`create extension citus`);
    expect((await distribute(bare)).stderr).toContain("citus_add_node");
  });

  test("the same spans give the same summaries, findings, incidents and charts as on one node", async () => {
    const servers = [await database.serve(), await database.serveLocally()];
    const startedAt = Date.now() - 5 * 86_400_000;
    const traces = numbers(120).map((n) =>
      traceOf(n, {
        loops: n % 3 === 0,
        calls: 4 + (n % 5),
        startedAt: startedAt + n * 2_000_000,
        attributes: { "gen_ai.agent.name": `agent ${n % 4}` },
      }),
    );
    for (const server of servers) {
      // Every batch holds some of every trace, and they all go at once.
      const batches = numbers(6).map((part) =>
        traces.flatMap((spans) => spans.filter((_, n) => n % 6 === part)),
      );
      await Promise.all(batches.map((spans) => sendUntilTaken(() => server.url, spans)));
      await server.post(protobuf(traces[0]));
      await server.api("DELETE", `/traces/${traces[3][0].traceId}`);
      await server.settled();
    }
    const [spread, single] = await Promise.all(servers.map(({ databaseUrl }) => everythingIn(databaseUrl)));
    expect([single.summaries.length, single.incidents.length]).toEqual([119, 4]);
    expect(spread).toEqual(single);
    expect(servers[0].log()).toBe("");
    const workers = await query(
      servers[0],
      (sql) => sql`select result::int as rows from run_command_on_shards('spans', 'select count(*) from %s')`,
    );
    expect(Math.min(...workers.map(({ rows }) => rows))).toBeGreaterThan(300);
  });
});
