import { type Batch, UserError } from "@spanreel/trace";
import { type Fragment, type Pool, type Transaction, transact } from "../database.ts";
import { createOrLockTraces, holdProject } from "../locks.ts";
import { type Part, type TraceRows, toRows } from "./rows.ts";
import { type Overflow, type Size, surelyFits, whatFits } from "./trace-limits.ts";

export interface Arrival {
  /** The batch was read from a file, so a trace that it leaves unfinished will stay so. */
  fromFile?: boolean;
  /** The replay that made its traces. */
  replayId?: string;
}

/** A growing trace waits this long for each span that it has, so that analysing it takes a bounded share of the time. */
const DEBOUNCE_MS_PER_SPAN = 1;
const EMPTY: Size = { spans: 0, bytes: 0 };

/**
 * Stores a batch and marks its traces for analysis, in one transaction. Whatever is there already is left
 * as it is, so a batch may be sent any number of times.
 */
export function ingest(pool: Pool, project: string, batch: Batch, arrival: Arrival = {}): Promise<Overflow> {
  return ingestRows(pool, project, toRows(batch), arrival);
}

/** The same, for a batch that has been packed elsewhere. */
export async function ingestRows(
  pool: Pool,
  project: string,
  traces: TraceRows[],
  arrival: Arrival,
): Promise<Overflow> {
  if (traces.length === 0) return { spans: 0, logs: 0 };
  return transact(pool, (sql) => storeRows(sql, project, traces, arrival));
}

/** The same again, as part of a larger transaction. */
export async function storeRows(
  sql: Transaction,
  project: string,
  traces: TraceRows[],
  arrival: Arrival,
): Promise<Overflow> {
  const now = await holdProject(sql, project);
  if (!now) throw new UserError(`The project ${project} has been deleted.`);
  const writing = { sql, project, arrival, now };
  const whole = await createOrLock(writing, traces);
  const fresh = traces.filter(({ id }) => whole.has(id));
  const others = traces.filter(({ id }) => !whole.has(id));
  if (fresh.length > 0) await insertFresh(writing, fresh);
  return others.length > 0 ? extend(writing, others) : { spans: 0, logs: 0 };
}

interface Writing {
  sql: Transaction;
  project: string;
  arrival: Arrival;
  /** By the database's clock, which all servers share. */
  now: Date;
}

/**
 * Batches of one trace take turns from here on. A new trace that is within the limits is created with its final size,
 * which spares an update. Gives the ids of those.
 */
async function createOrLock(
  { sql, project, arrival, now }: Writing,
  traces: TraceRows[],
): Promise<Set<string>> {
  const rows = traces.map((trace, place) => {
    const { spans, bytes } = surelyFits(EMPTY, trace)
      ? { spans: trace.spans.length, bytes: trace.bytes }
      : EMPTY;
    // A millisecond apart, so that chat logs, which have no times, keep their order.
    const seen = new Date(now.getTime() - (traces.length - 1 - place));
    return {
      project,
      id: trace.id,
      replay_id: arrival.replayId ?? null,
      from_file: arrival.fromFile ?? false,
      span_count: spans,
      bytes,
      first_seen_at: seen,
      due_at: spans > 0 ? seen : null,
    };
  });
  const created = new Set(await createOrLockTraces(sql, rows));
  return new Set(rows.filter(({ id, bytes }) => bytes > 0 && created.has(id)).map(({ id }) => id));
}

/** No row of these traces can be there yet, and an insert that need not look for conflicts is much cheaper. */
async function insertFresh(writing: Writing, traces: TraceRows[]): Promise<void> {
  const { spans, logs, contents } = inserts(writing, traces);
  await writing.sql`with new_spans as (${spans}), new_logs as (${logs}) ${contents}`;
}

async function extend(writing: Writing, traces: TraceRows[]): Promise<Overflow> {
  const { sql, project } = writing;
  const stored = await sql<(Size & { id: string })[]>`
    select id, span_count as spans, bytes::float8 from traces
    where project = ${project} and id = any(${traces.map(({ id }) => id)}::text[])`;
  const sizes = new Map(stored.map((size) => [size.id, size]));
  const overflow = { spans: 0, logs: 0 };
  const admitted: TraceRows[] = [];
  for (const sent of traces) {
    const size = sizes.get(sent.id) ?? EMPTY;
    const { kept = sent, left = { spans: 0, logs: 0 } } = surelyFits(size, sent)
      ? {}
      : await whatFits(sql, project, size, sent);
    admitted.push(kept);
    overflow.spans += left.spans;
    overflow.logs += left.logs;
  }
  await markGrown(writing, admitted, sizes, await insertUnseen(writing, admitted));
  return overflow;
}

/** Gives how much each trace has grown by, if it has. */
function insertUnseen(writing: Writing, traces: TraceRows[]): Promise<(Size & { id: string })[]> {
  const { spans, logs, contents } = inserts(writing, traces);
  return writing.sql`
    with new_spans as (${spans} on conflict do nothing returning trace_id, 1 as spans, octet_length(body) as bytes),
      new_logs as (${logs} on conflict do nothing returning trace_id, 0, octet_length(body)),
      new_contents as (${contents} on conflict do nothing returning trace_id, 0, octet_length(body))
    select trace_id as id, sum(spans)::int as spans, sum(bytes)::float8 as bytes
    from (table new_spans union all table new_logs union all table new_contents) as new_rows
    group by trace_id`;
}

async function markGrown(
  { sql, project, arrival, now }: Writing,
  traces: TraceRows[],
  sizes: ReadonlyMap<string, Size>,
  growths: (Size & { id: string })[],
): Promise<void> {
  if (growths.length === 0) return;
  const ended = new Set(traces.filter(({ hasRoot }) => hasRoot).map(({ id }) => id));
  const added = growths.map((growth) => {
    const before = sizes.get(growth.id)?.spans ?? 0;
    const wait = ended.has(growth.id) ? 0 : before * DEBOUNCE_MS_PER_SPAN;
    return { ...growth, due: before + growth.spans > 0 ? new Date(now.getTime() + wait) : null };
  });
  await sql`
    update traces set span_count = span_count + added.spans, bytes = traces.bytes + added.bytes, revision = revision + 1,
      from_file = ${arrival.fromFile ?? false}, last_seen_at = ${now}, due_at = least(due_at, added.due)
    from json_to_recordset(${JSON.stringify(added)}::text::json) as added (id text, spans int, bytes bigint, due timestamptz)
    where project = ${project} and traces.id = any(${added.map(({ id }) => id)}::text[]) and traces.id = added.id`;
}

/** A body holds no line break, so rows travel as lines. An array parameter would have every quote escaped. */
function inserts({ sql, project }: Writing, traces: TraceRows[]): Record<Part, Fragment> {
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
