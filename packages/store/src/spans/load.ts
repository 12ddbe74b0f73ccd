import {
  blankRun,
  groupBy,
  type LogRecord,
  type PriceOverrides,
  type Run,
  type Span,
  withLogs,
} from "@spanreel/trace";
import { deriveRun } from "@spanreel/trace/derive";
import type { Database, Fragment } from "../database.ts";
import { type Reading, type Row, readAround, readTraces, type StoredTrace } from "./read-rows.ts";
import { SharedLists } from "./shared-lists.ts";
import { Unpacker } from "./unpacker.ts";

/** How long a trace may go without a span before it counts as abandoned. */
export const SILENCE_SECONDS = 600;

/** Whether no more of a row of `traces` is expected. */
export function isSilent(sql: Database["sql"]): Fragment {
  return sql`from_file or last_seen_at <= now() - make_interval(secs => ${SILENCE_SECONDS})`;
}

/** The spans as `deriveRun` reads them fastest: message lists stay split, so each message is parsed once. */
export function spansToDerive(trace: StoredTrace): Span[] {
  return unpack(trace, new Unpacker(trace.contents, new SharedLists()));
}

function unpack({ id, spans, logs }: StoredTrace, unpacker: Unpacker): Span[] {
  return withLogs(
    spans.map(({ key, body }) => unpacker.span(id, key, body)),
    logs.map(({ key, body }): LogRecord => ({ traceId: id, spanId: key, event: unpacker.event(body) })),
  );
}

/** A trace's run, and its spans with their message lists split. `loadSpan` gives one as it was sent. */
export async function loadTrace(
  database: Database,
  project: string,
  id: string,
  prices?: PriceOverrides,
  reading?: Reading,
): Promise<{ spans: Span[]; run: Run } | null> {
  const { sql } = database;
  const [state] = await sql<{ silent: boolean; spanCount: number; failure: string | null }[]>`
    select ${isSilent(sql)} as silent, span_count as "spanCount", coalesce(set_aside, failure) as failure
    from traces left join leases on (leases.project, trace_id) = (traces.project, id)
    where traces.project = ${project} and id = ${id}`;
  // What stopped a worker would stop the server too.
  if (state?.failure) return { spans: [], run: unanalysedRun(id, state.spanCount, state.failure) };
  const trace = state && (await readTraces(database, project, [id], reading))(id);
  if (!trace?.spans.length) return null;
  const spans = spansToDerive(trace);
  return { spans, run: deriveRun(spans, { silent: state?.silent, prices }) };
}

/** Stands for the run of a trace whose analysis has failed. */
export function unanalysedRun(id: string, spanCount: number, failure: string): Run {
  const warning = `This trace could not be analysed (${failure}). Its spans are kept, and can be downloaded. \`spanreel reanalyze\` tries again.`;
  return { ...blankRun(), id, spanCount, status: "error", statusMessage: "Set aside", warnings: [warning] };
}

export async function loadSpan(
  database: Database,
  project: string,
  id: string,
  spanId: string,
): Promise<Span | null> {
  const trace = await readAround(database, project, id, spanId);
  const own = (rows: Row[]): Row[] => rows.filter(({ key }) => key === spanId);
  const alone = { ...trace, spans: own(trace.spans), logs: own(trace.logs) };
  return unpack(alone, new Unpacker(trace.contents))[0] ?? null;
}

const EXPORT_PAGE = { spans: 50, characters: 8 * 1024 * 1024 };

/** The spans as they were sent, a few at a time: unpacked, a long trace may be far too large to hold. */
export async function exportTrace(
  database: Database,
  project: string,
  id: string,
): Promise<Iterable<Span[]> | null> {
  const trace = (await readTraces(database, project, [id]))(id);
  return trace.spans.length ? pagesOf(trace) : null;
}

function* pagesOf(trace: StoredTrace): Iterable<Span[]> {
  const unpacker = new Unpacker(trace.contents);
  // Rows come in whatever order the query's plan gives, and one trace should always export alike.
  const byId = trace.spans.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  const logs = groupBy(trace.logs, ({ key }) => key);
  let [page, characters]: [Span[], number] = [[], 0];
  for (const row of byId) {
    const spans = unpack({ ...trace, spans: [row], logs: logs.get(row.key) ?? [] }, unpacker);
    const size = lengthOf(spans);
    if (page.length >= EXPORT_PAGE.spans || (page.length > 0 && characters + size > EXPORT_PAGE.characters)) {
      yield page;
      [page, characters] = [[], 0];
    }
    page.push(...spans);
    characters += size;
  }
  yield page;
}

/** About how many characters a value takes in OTLP's JSON, found without writing it. */
function lengthOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length + 20;
  if (typeof value !== "object" || value === null) return 30;
  return Object.entries(value).reduce((sum, [key, member]) => sum + key.length + lengthOf(member), 20);
}

/** A text that changes whenever the trace does. Null if there is no such trace. */
export async function traceVersion({ sql }: Database, project: string, id: string): Promise<string | null> {
  const [row] = await sql<{ version: string }[]>`
    select concat_ws(' ', revision, bytes, first_seen_at, abandon_at, set_aside, due_at is null) as version from traces where project = ${project} and id = ${id}`;
  return row?.version ?? null;
}
