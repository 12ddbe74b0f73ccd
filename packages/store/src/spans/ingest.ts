import { type Batch, LIMITS } from "@spanreel/trace";
import { type Fragment, type Pool, type Transaction, transact } from "../database.ts";
import { hashOf, Packer } from "./packer.ts";

export interface Arrival {
  /** The batch was read from a file, so a trace that it leaves unfinished will stay so. */
  fromFile?: boolean;
  /** The replay that made its traces. */
  replayId?: string;
}

/** What was left out, because its trace was full. */
export interface Overflow {
  spans: number;
  logs: number;
}

export const MAX_TRACE_BYTES = 256 * 1024 * 1024;

/** A growing trace waits this long for each span that it has, so that analysing it takes a bounded share of the time. */
const DEBOUNCE_SECONDS_PER_SPAN = 0.001;

/**
 * Stores a batch and marks its traces for analysis, in one transaction. Whatever is there already is left
 * as it is, so a batch may be sent any number of times.
 */
export async function ingest(
  pool: Pool,
  project: string,
  batch: Batch,
  arrival: Arrival = {},
): Promise<Overflow> {
  const traces = byTrace(batch);
  if (traces.size === 0) return { spans: 0, logs: 0 };
  return transact(pool, async (sql) => {
    const overflow = { spans: 0, logs: 0 };
    const admitted = new Map(traces);
    for (const size of await lockTraces(sql, project, [...traces.keys()], arrival)) {
      const sent = traces.get(size.id);
      if (!sent || (size.bytes < MAX_TRACE_BYTES && size.spans + sent.spans.length <= LIMITS.spansPerTrace))
        continue;
      const { kept, left } = await whatFits(sql, project, size, sent);
      admitted.set(size.id, kept);
      overflow.spans += left.spans;
      overflow.logs += left.logs;
    }
    await insert(sql, project, admitted, arrival);
    return overflow;
  });
}

function byTrace({ spans, logs }: Batch): Map<string, Batch> {
  const ids = new Set([...spans, ...logs].map(({ traceId }) => traceId));
  const traces = new Map([...ids].map((id): [string, Batch] => [id, { spans: [], logs: [] }]));
  for (const span of spans) traces.get(span.traceId)?.spans.push(span);
  for (const log of logs) traces.get(log.traceId)?.logs.push(log);
  return traces;
}

interface TraceSize {
  id: string;
  spans: number;
  bytes: number;
}

/**
 * In key order. Batches of one trace then take turns, and cannot deadlock on its rows. New traces arrive a
 * millisecond apart, so that chat logs, which have no times, keep their order.
 */
function lockTraces(
  sql: Transaction,
  project: string,
  ids: string[],
  { replayId }: Arrival,
): Promise<TraceSize[]> {
  return sql<TraceSize[]>`
    insert into traces (project, id, replay_id, first_seen_at)
    select ${project}, id, ${replayId ?? null}, now() - (${ids.length} - place) * interval '1 ms'
    from unnest(${ids}::text[]) with ordinality as sent (id, place) order by id collate "C"
    on conflict (project, id) do update set revision = traces.revision
    returning id, span_count as spans, bytes::float8`;
}

async function whatFits(
  sql: Transaction,
  project: string,
  size: TraceSize,
  { spans, logs }: Batch,
): Promise<{ kept: Batch; left: Overflow }> {
  const unseen = new Map(spans.map((span) => [span.spanId, span]));
  const seen = await sql<{ id: string }[]>`
    select id from spans
    where project = ${project} and trace_id = ${size.id} and id = any(${[...unseen.keys()]}::text[])`;
  for (const { id } of seen) unseen.delete(id);
  const kept =
    size.bytes < MAX_TRACE_BYTES
      ? { spans: [...unseen.values()].slice(0, LIMITS.spansPerTrace - size.spans), logs }
      : { spans: [], logs: [] };
  return { kept, left: { spans: unseen.size - kept.spans.length, logs: logs.length - kept.logs.length } };
}

async function insert(
  sql: Transaction,
  project: string,
  traces: Map<string, Batch>,
  arrival: Arrival,
): Promise<void> {
  const { spans, logs, contents } = toRows(traces);
  const ended = [...traces]
    .filter(([, sent]) => sent.spans.some((span) => !span.parentSpanId))
    .map(([id]) => id);
  await sql`
    with new_spans as (
      insert into spans (project, trace_id, id, body)
      select ${project}, left(line, 32), substr(line, 33, 16), substr(line, 49) from ${lines(sql, spans)}
      on conflict do nothing returning trace_id, 1 as spans, octet_length(body) as bytes
    ), new_logs as (
      insert into log_records (project, trace_id, span_id, hash, body)
      select ${project}, left(line, 32), substr(line, 33, 16), substr(line, 49, 11), substr(line, 60) from ${lines(sql, logs)}
      on conflict do nothing returning trace_id, 0, octet_length(body)
    ), new_contents as (
      insert into contents (project, trace_id, hash, body)
      select ${project}, left(line, 32), substr(line, 33, 11), substr(line, 44) from ${lines(sql, contents)}
      on conflict do nothing returning trace_id, 0, octet_length(body)
    ), added as (
      select trace_id, sum(spans) as spans, sum(bytes) as bytes
      from (table new_spans union all table new_logs union all table new_contents) as new_rows
      group by trace_id
    )
    update traces set
      span_count = span_count + added.spans,
      bytes = traces.bytes + added.bytes,
      from_file = ${arrival.fromFile ?? false},
      last_seen_at = now(),
      revision = revision + 1,
      due_at = case
        when span_count + added.spans = 0 then null
        when id = any(${ended}::text[]) then least(due_at, now())
        else least(due_at, now() + make_interval(secs => span_count * ${DEBOUNCE_SECONDS_PER_SPAN}::float8))
      end
    from added where project = ${project} and id = any(${[...traces.keys()]}::text[]) and id = added.trace_id`;
}

/** A row is its keys, whose widths are fixed, and then its JSON. */
function toRows(traces: Map<string, Batch>): Record<"spans" | "logs" | "contents", string[]> {
  const rows = { spans: [] as string[], logs: [] as string[], contents: [] as string[] };
  for (const [traceId, { spans, logs }] of traces) {
    const packer = new Packer();
    for (const span of spans) rows.spans.push(traceId + span.spanId + packer.span(span));
    for (const { spanId, event } of logs) {
      const body = packer.event(event);
      rows.logs.push(traceId + spanId + hashOf(body) + body);
    }
    for (const [hash, body] of packer.contents) rows.contents.push(traceId + hash + body);
  }
  return rows;
}

/** A body holds no line break, so rows travel as lines. An array parameter would have every quote escaped. */
function lines(sql: Transaction, rows: string[]): Fragment {
  return sql`string_to_table(${rows.join("\n")}, chr(10)) as line`;
}
