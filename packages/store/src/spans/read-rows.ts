import type { Database } from "../database.ts";
import { rowsIn } from "./bundle.ts";
import { BLOB_MARK } from "./packed.ts";
import { bodyOf, keyOf, type Part } from "./rows.ts";
import { hashesIn } from "./unpacker.ts";

/** A trace's rows, still packed. */
export interface StoredTrace {
  id: string;
  spans: Row[];
  logs: Row[];
  contents: Map<string, string>;
}

/** The key is a span's id, or a content's hash. */
export interface Row {
  key: string;
  body: string;
}

export interface Reading {
  /** Leave the base64 of images and the like unread. A note stands where most of each was. */
  withoutBlobs?: boolean;
}

/** Gives the rows of each of some traces, which are none if it has not been stored. */
export async function readTraces(
  database: Database,
  project: string,
  ids: string[],
  reading: Reading = {},
): Promise<(id: string) => StoredTrace> {
  // First, since a bundle may become rows at any time.
  const bundles = await readBundles(database, project, ids);
  const others = ids.filter((id) => !bundles.has(id));
  const traces = await readRows(database, project, others, reading);
  return (id) => {
    const bundle = bundles.get(id);
    return bundle ? inBundle(id, bundle, reading) : (traces.get(id) ?? emptyTrace(id));
  };
}

/** As bytes, so that the garbage collector need not move a whole batch's texts about while they wait their turn. */
async function readBundles({ sql }: Database, project: string, ids: string[]): Promise<Map<string, Buffer>> {
  const rows = await sql`
    select trace_id, body from bundles where project = ${project} and trace_id = any(${ids}::text[])`.raw();
  return new Map((rows as Buffer[][] as [Buffer, Buffer][]).map(([id, body]) => [id.toString(), body]));
}

/** Reads in one statement, so that no span is seen without its contents. */
async function readRows(
  { sql }: Database,
  project: string,
  ids: string[],
  { withoutBlobs }: Reading,
): Promise<Map<string, StoredTrace>> {
  const traces = new Map(ids.map((id) => [id, emptyTrace(id)]));
  if (ids.length === 0) return traces;
  const wanted = sql`project = ${project} and trace_id = any(${ids}::text[])`;
  const rows = await sql<(Row & { part: Part; id: string; position: number })[]>`
    select * from (
      select 'spans' as part, trace_id as id, id as key, body, 0::float8 as position from spans where ${wanted}
      union all select 'contents', trace_id, hash, body, 0 from contents where ${wanted} ${withoutBlobs ? sql`and hash < ${BLOB_MARK}` : sql``}
      union all select 'logs', trace_id, span_id, body, position from log_records where ${wanted}) as parts`;
  for (const row of rows.sort((a, b) => a.position - b.position)) {
    const trace = traces.get(row.id);
    if (row.part === "contents") trace?.contents.set(row.key, row.body);
    else trace?.[row.part].push(row);
  }
  return traces;
}

function emptyTrace(id: string): StoredTrace {
  return { id, spans: [], logs: [], contents: new Map() };
}

/** As little of a trace as holds one span, its log records and all that they refer to. */
export async function readAround(
  { sql }: Database,
  project: string,
  id: string,
  spanId: string,
): Promise<StoredTrace> {
  const inTrace = sql`project = ${project} and trace_id = ${id}`;
  // First, since a bundle may become rows at any time.
  const bundle = (await readBundles({ sql }, project, [id])).get(id);
  if (bundle) return inBundle(id, bundle);

  const [spans, logs] = await Promise.all([
    sql<Row[]>`select id as key, body from spans where ${inTrace} and id = ${spanId}`,
    sql<
      Row[]
    >`select span_id as key, body from log_records where ${inTrace} and span_id = ${spanId} order by position`,
  ]);
  const referredToBy = (rows: Row[]): Promise<Row[]> => sql`
    select hash as key, body from contents where ${inTrace} and hash = any(${rows.flatMap(({ body }) => hashesIn(body))}::text[])`;
  const values = await referredToBy([...spans, ...logs]);
  const contents = new Map([...values, ...(await referredToBy(values))].map(({ key, body }) => [key, body]));
  return { id, spans, logs, contents };
}

function inBundle(id: string, bytes: Buffer, { withoutBlobs }: Reading = {}): StoredTrace {
  const { spans, logs, contents } = rowsIn({ id, text: bytes.toString() });
  const wanted = withoutBlobs ? contents.filter((row) => !row.startsWith(BLOB_MARK)) : contents;
  return {
    id,
    spans: spans.map((row) => ({ key: keyOf("spans", row), body: bodyOf("spans", row) })),
    // A log record's key starts with its span's.
    logs: logs.map((row) => ({ key: keyOf("spans", row), body: bodyOf("logs", row) })),
    contents: new Map(wanted.map((row) => [keyOf("contents", row), bodyOf("contents", row)])),
  };
}
