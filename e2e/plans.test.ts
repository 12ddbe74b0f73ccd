import { openStore } from "@spanreel/store/open-store";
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
  const dropped = (node["Rows Removed by Filter"] ?? 0) + (node["Rows Removed by Join Filter"] ?? 0);
  const own = Math.max(1, node["Actual Rows"] + dropped) * node["Actual Loops"];
  return (node.Plans ?? []).reduce((sum, child) => sum + workOf(child), own);
}

test("the overview does no more than linear work before Postgres has gathered statistics", async () => {
  const url = await database.cluster.another();
  await (await openStore(url)).close();
  const asked = [];
  const sql = postgres(url, { prepare: false, debug: (_, text, values) => asked.push([text, values]) });
  onTestFinished(() => sql.end());
  for (const table of ["incidents", "findings", "count_rollups"])
    await sql`alter table ${sql(table)} set (autovacuum_enabled = off)`;
  await sql.unsafe(`
    create view every as select n::text as id, date_trunc('hour', now()) - ago * interval '1 hour' as hour
      from generate_series(1, ${INCIDENTS}) as n, generate_series(1, ${HOURS}) as ago;
    insert into incidents (project, id, kind) select distinct 'default', id, 'repeat' from every;
    insert into count_rollups select 'default', 'incident', hour, 'agent', 'model', id, 1, 0, 0 from every;
    insert into findings select 'default', md5(id || hour), '', id, hour, 'A loop.', 1 from every`);

  asked.length = 0;
  const from = new Date(Date.now() - 86_400_000);
  expect(await listIncidents({ sql }, "default", { from, status: "open" })).toHaveLength(100);
  await Promise.all([getOverview({ sql }, "default", { from }), listFacets({ sql }, "default")]);
  for (const [text, values] of asked.splice(0)) {
    const [explained] = await sql.unsafe(`explain (analyze, timing off, format json) ${text}`, values);
    expect.soft(workOf(explained["QUERY PLAN"][0].Plan), text).toBeLessThan(10 * INCIDENTS * HOURS);
  }
});
