import { type Batch, UserError } from "@spanreel/trace";
import { type Pool, type Transaction, transact } from "../database.ts";
import { createOrLockTraces, holdProject } from "../locks.ts";
import { type Bundle, rowsIn, toBundles } from "./bundle.ts";
import { insertNew, insertUnseen, unbundle } from "./insert.ts";
import type { TraceRows } from "./rows.ts";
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
  return ingestBundles(pool, project, toBundles(batch), arrival);
}

/** The same, for a batch that has been packed elsewhere. */
export async function ingestBundles(
  pool: Pool,
  project: string,
  traces: Bundle[],
  arrival: Arrival,
): Promise<Overflow> {
  if (traces.length === 0) return { spans: 0, logs: 0 };
  return transact(pool, (sql) => storeBundles(sql, project, traces, arrival));
}

/** The same again, as part of a larger transaction. */
export async function storeBundles(
  sql: Transaction,
  project: string,
  traces: Bundle[],
  arrival: Arrival,
): Promise<Overflow> {
  const now = await holdProject(sql, project);
  if (!now) throw new UserError(`The project ${project} has been deleted.`);
  const writing = { sql, project, arrival, now };
  const whole = await createOrLock(writing, traces);
  const fresh = traces.filter(({ id }) => whole.has(id));
  const others = traces.filter(({ id }) => !whole.has(id));
  await insertNew(sql, project, fresh);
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
async function createOrLock({ sql, project, arrival, now }: Writing, traces: Bundle[]): Promise<Set<string>> {
  const rows = traces.map((trace, place) => {
    const { spans, bytes } = surelyFits(EMPTY, trace) ? trace : EMPTY;
    // A millisecond apart, so that chat logs, which have no times, keep their order.
    const seen = new Date(now.getTime() - (traces.length - 1 - place)).toISOString();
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

async function extend(writing: Writing, traces: Bundle[]): Promise<Overflow> {
  const { sql, project } = writing;
  const ids = traces.map(({ id }) => id);
  await unbundle(sql, project, ids);
  const stored = await sql<(Size & { id: string })[]>`
    select id, span_count as spans, bytes::float8 from traces where project = ${project} and id = any(${ids}::text[])`;
  const sizes = new Map(stored.map((size) => [size.id, size]));
  const overflow = { spans: 0, logs: 0 };
  const admitted: TraceRows[] = [];
  for (const bundle of traces) {
    const sent = rowsIn(bundle);
    const size = sizes.get(sent.id) ?? EMPTY;
    const { kept = sent, left = { spans: 0, logs: 0 } } = surelyFits(size, bundle)
      ? {}
      : await whatFits(sql, project, size, sent);
    admitted.push(kept);
    overflow.spans += left.spans;
    overflow.logs += left.logs;
  }
  await markGrown(writing, traces, sizes, await insertUnseen(sql, project, admitted));
  return overflow;
}

async function markGrown(
  { sql, project, arrival, now }: Writing,
  traces: Bundle[],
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
