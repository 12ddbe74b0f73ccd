import { type Fragment, type Transaction, valuesOf } from "../database.ts";
import { type Bundle, rowsIn, type StoredBundle } from "./bundle.ts";
import type { Part, TraceRows } from "./rows.ts";
import type { Size } from "./trace-limits.ts";

/** A bundle is read whole, even for one of its spans. */
const MAX_BUNDLE_BYTES = 128 * 1024;

/**
 * Stores traces of which nothing is stored yet. A small one that has ended stays one row of `bundles`, which costs
 * Postgres a fraction of a row for each span and message. A trace has either that row or the others, never both.
 */
export async function insertNew(sql: Transaction, project: string, bundles: Bundle[]): Promise<void> {
  const staysWhole = ({ hasRoot, bytes }: Bundle): boolean => hasRoot && bytes <= MAX_BUNDLE_BYTES;
  const whole = bundles.filter(staysWhole).map(({ id, text }) => ({ project, trace_id: id, body: text }));
  for (const values of valuesOf(sql, whole)) await sql`insert into bundles ${values}`;
  await insertAsRows(
    sql,
    project,
    bundles.filter((bundle) => !staysWhole(bundle)),
  );
}

/** Adds the rows that are not there yet, to traces that are locked. Gives how much each has grown by, if it has. */
export function insertUnseen(
  sql: Transaction,
  project: string,
  traces: TraceRows[],
): Promise<(Size & { id: string })[]> {
  const { spans, logs, contents } = inserts(sql, project, traces);
  return sql`
    with new_spans as (${spans} on conflict do nothing returning trace_id, 1 as spans, octet_length(body) as bytes),
      new_logs as (${logs} on conflict do nothing returning trace_id, 0, octet_length(body)),
      new_contents as (${contents} on conflict do nothing returning trace_id, 0, octet_length(body))
    select trace_id as id, sum(spans)::int as spans, sum(bytes)::float8 as bytes
    from (table new_spans union all table new_logs union all table new_contents) as new_rows
    group by trace_id`;
}

/** Turns the bundles of some locked traces into rows, so that their keys can tell what is new in a later batch. */
export async function unbundle(sql: Transaction, project: string, ids: string[]): Promise<void> {
  const bundles = await sql<StoredBundle[]>`
    delete from bundles where project = ${project} and trace_id = any(${ids}::text[])
    returning trace_id as id, body as text`;
  await insertAsRows(sql, project, bundles);
}

/** None of these rows can be there yet, and an insert that need not look for conflicts is much cheaper. */
async function insertAsRows(sql: Transaction, project: string, bundles: StoredBundle[]): Promise<void> {
  if (bundles.length === 0) return;
  const { spans, logs, contents } = inserts(sql, project, bundles.map(rowsIn));
  await sql`with new_spans as (${spans}), new_logs as (${logs}) ${contents}`;
}

/** A body holds no line break, so rows travel as lines. An array parameter would have every quote escaped. */
function inserts(sql: Transaction, project: string, traces: TraceRows[]): Record<Part, Fragment> {
  const lines = (part: Part): Fragment =>
    sql`string_to_table(${traces.flatMap((trace) => trace[part].map((row) => trace.id + row)).join("\n")}, chr(10)) as line`;
  return {
    spans: sql`insert into spans (project, trace_id, id, body)
      select ${project}, left(line, 32), substr(line, 33, 16), substr(line, 49) from ${lines("spans")}`,
    logs: sql`insert into log_records (project, trace_id, span_id, hash, body)
      select ${project}, left(line, 32), substr(line, 33, 16), substr(line, 49, 11), substr(line, 60) from ${lines("logs")}`,
    contents: sql`insert into contents (project, trace_id, hash, body)
      select ${project}, left(line, 32), substr(line, 33, 11), substr(line, 44) from ${lines("contents")}`,
  };
}
