import { idsToLookUp, placeLogs, type StoredLog, type WholeLog } from "@spanreel/trace/growth";
import { type Pool, type Transaction, transact } from "../database.ts";
import { lockNames, lockTraces } from "../locks.ts";
import { toBundles } from "./bundle.ts";
import { storeBundles } from "./ingest.ts";
import { SPAN_TABLES } from "./rows.ts";
import type { Overflow } from "./trace-limits.ts";

/** What a trace loses when its log replaces it. Its marks, notes and scores stay. */
const REPLACED = [...SPAN_TABLES, "log_versions", "judgements", "rubric_verdicts"];

/** Stores sessions and chat logs. One that has grown takes the place of its earlier self. Gives each log's trace. */
export function ingestLogs(
  pool: Pool,
  project: string,
  logs: WholeLog[],
): Promise<{ traceIds: string[]; overflow: Overflow }> {
  return transact(pool, async (sql) => {
    await lockNames(
      sql,
      logs.map(({ version }) => project + version.key),
    );
    const { traceIds, writes } = placeLogs(logs, await earlierSelves(sql, project, logs));
    if (writes.length === 0) return { traceIds, overflow: { spans: 0, logs: 0 } };

    await empty(
      sql,
      project,
      writes.map(({ traceId }) => traceId),
    );
    const bundles = toBundles({ spans: writes.flatMap(({ spans }) => spans), logs: [] });
    const overflow = await storeBundles(sql, project, bundles, { fromFile: true });
    const versions = writes.map(({ traceId, key, version }) => ({ traceId, key, version }));
    await sql`
      insert into log_versions (project, trace_id, key, version)
      select ${project}, * from json_to_recordset(${JSON.stringify(versions)}::text::json)
        as given ("traceId" text, key text, version text)`;
    return { traceIds, overflow };
  });
}

async function earlierSelves(sql: Transaction, project: string, logs: WholeLog[]): Promise<StoredLog[]> {
  const named = logs.flatMap(idsToLookUp);
  const keys = logs.map(({ version }) => version.key);
  const versioned = await sql<{ id: string; version: string }[]>`
    select trace_id as id, version from log_versions where project = ${project} and key = any(${keys}::text[])
    union select trace_id, version from log_versions where project = ${project} and trace_id = any(${named}::text[])`;
  const versions = new Map(versioned.map(({ id, version }) => [id, version]));
  const traces = await sql<Omit<StoredLog, "version">[]>`
    select id as "traceId", span_count as "spanCount" from traces
    where project = ${project} and id = any(${[...named, ...versions.keys()]}::text[]) order by id`;
  return traces.map((trace) => ({ ...trace, version: versions.get(trace.traceId) ?? null }));
}

async function empty(sql: Transaction, project: string, ids: string[]): Promise<void> {
  await sql`delete from leases where project = ${project} and trace_id = any(${ids}::text[])`;
  await lockTraces(sql, project, ids);
  const { count } = await sql`
    update traces set span_count = 0, bytes = 0, set_aside = null where project = ${project} and id = any(${ids}::text[])`;
  if (count === 0) return;
  for (const table of REPLACED)
    await sql`delete from ${sql(table)} where project = ${project} and trace_id = any(${ids}::text[])`;
}
