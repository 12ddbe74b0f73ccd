import { openStore } from "@spanreel/store/open-store";
import { listTraces } from "@spanreel/store/summaries/list";
import { listFacets } from "@spanreel/store/views/facets";
import { listIncidents } from "@spanreel/store/views/incidents";
import { getOverview } from "@spanreel/store/views/overview";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { sharedDatabase } from "./testing/shared-database.ts";

const database = sharedDatabase();
const [INCIDENTS, HOURS] = [1000, 10];

/** The rows that a plan handled, those that it threw away included. */
function workOf(node): number {
  const dropped = ["Filter", "Join Filter", "Index Recheck"].reduce(
    (sum, by) => sum + (node[`Rows Removed by ${by}`] ?? 0),
    0,
  );
  const own = Math.max(1, node["Actual Rows"] + dropped) * node["Actual Loops"];
  return (node.Plans ?? []).reduce((sum, child) => sum + workOf(child), own);
}

async function watchedDatabase() {
  const url = await database.cluster.another();
  await (await openStore(url)).close();
  const asked = [];
  const sql = postgres(url, { prepare: false, debug: (_, text, values) => asked.push([text, values]) });
  onTestFinished(() => sql.end());
  /** The rows handled by all the queries that `read` makes. */
  async function workIn(read: () => Promise<unknown>) {
    asked.length = 0;
    await read();
    let work = 0;
    for (const [text, values] of asked.splice(0)) {
      const [explained] = await sql.unsafe(`explain (analyze, timing off, format json) ${text}`, values);
      work += workOf(explained["QUERY PLAN"][0].Plan);
    }
    return work;
  }
  return { sql, workIn };
}

test("the overview does no more than linear work before Postgres has gathered statistics", async () => {
  const { sql, workIn } = await watchedDatabase();
  for (const table of ["incidents", "findings", "count_rollups"])
    await sql`alter table ${sql(table)} set (autovacuum_enabled = off)`;
  await sql.unsafe(`
    create view every as select n::text as id, date_trunc('hour', now()) - ago * interval '1 hour' as hour
      from generate_series(1, ${INCIDENTS}) as n, generate_series(1, ${HOURS}) as ago;
    insert into incidents (project, id, kind) select distinct 'default', id, 'repeat' from every;
    insert into count_rollups (project, kind, hour, agent, model, name, total, bad, wasted_cost_usd)
      select 'default', 'incident', hour, 'agent', 'model', id, 1, 0, 0 from every;
    insert into findings select 'default', md5(id || hour), '', id, hour, 'A loop.', 1 from every`);

  const from = new Date(Date.now() - 86_400_000);
  const work = await workIn(async () => {
    expect(await listIncidents({ sql }, "default", { from, status: "open" })).toHaveLength(100);
    await Promise.all([getOverview({ sql }, "default", { from }), listFacets({ sql }, "default")]);
  });
  expect(work).toBeLessThan(30 * INCIDENTS * HOURS);
});

test("a search for a phrase does not read every trace that has its words", async () => {
  const { sql, workIn } = await watchedDatabase();
  await sql`
    insert into summaries (project, trace_id, time, tool_calls, labels, search, summary, share, detectors_version)
    select 'default', md5(n::text), now(), 0, '{}', case n when 1 then 'refund the order' else 'order the refund to the owner' end, '{}', '', 1
    from generate_series(1, 20000) as n`;
  await sql`vacuum analyze summaries`;
  const found = async (q) => (await listTraces({ sql }, "default", { filters: { q } })).traces.length;
  expect(await workIn(async () => expect(await found("Refund the order")).toBe(1))).toBeLessThan(100);
  expect(await found("refundthe order")).toBe(0);
});

test("a filter that few traces meet does not walk the whole list", async () => {
  const { sql, workIn } = await watchedDatabase();
  await sql`
    insert into summaries (project, trace_id, time, tool_calls, labels, search, summary, share, detectors_version)
    select 'default', md5(n::text), now() + n * interval '1 s', 0,
      case n when 1 then '{status:ok,user:rare}' else '{status:ok}' end::text[], '', '{}', '', 1
    from generate_series(1, 100000) as n`;
  await sql`vacuum analyze summaries`;
  for (const filters of [{ user: "rare" }, { status: "ok" }]) {
    const list = () => listTraces({ sql }, "default", { filters, limit: 1 });
    expect(await workIn(async () => expect((await list()).traces).toHaveLength(1))).toBeLessThan(5000);
  }
});
