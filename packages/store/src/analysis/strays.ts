// Beside a framework's spans, a model's client may send each call as a trace of its own: a stray. Its tokens and
// cost are in the framework's trace too, so it is kept out of lists and figures, whichever of the two comes first.
import type { Transaction } from "../database.ts";
import { lockNames } from "../locks.ts";

/** The keys by which model calls are known in both traces. */
export interface CallKeys {
  traceId: string;
  /** Set if the trace is nothing but one call. */
  own: string | null;
  /** The calls that it reports, and holds no client's span for. */
  wrapped: string[];
}

export interface Strays {
  /** Among the traces given. */
  hidden: Set<string>;
  /** Other traces, which were analysed before they were known to be strays. */
  outdated: string[];
}

export async function matchStrays(sql: Transaction, project: string, traces: CallKeys[]): Promise<Strays> {
  const rows = traces.flatMap(({ traceId, own, wrapped }) =>
    own ? [{ traceId, key: own, isOwn: true }] : wrapped.map((key) => ({ traceId, key, isOwn: false })),
  );
  if (rows.length === 0) return { hidden: new Set(), outdated: [] };

  // Two workers that each saved one side at once would both miss the other.
  await lockNames(sql, [`calls of ${project}`]);
  const added = await sql<{ key: string; isOwn: boolean }[]>`
    insert into call_keys (project, trace_id, key, is_own)
    select ${project}, * from json_to_recordset(${JSON.stringify(rows)}::text::json) as given ("traceId" text, key text, "isOwn" boolean)
    on conflict do nothing returning key, is_own as "isOwn"`;
  const newlyWrapped = new Set(added.filter(({ isOwn }) => !isOwn).map(({ key }) => key));
  const keys = [...newlyWrapped, ...traces.flatMap(({ own }) => own ?? [])];
  const known = await sql<{ traceId: string; key: string; isOwn: boolean }[]>`
    select trace_id as "traceId", key, is_own as "isOwn" from call_keys where project = ${project} and key = any(${keys}::text[])`;

  const wrapped = new Set(known.filter(({ isOwn }) => !isOwn).map(({ key }) => key));
  const given = new Set(traces.map(({ traceId }) => traceId));
  return {
    hidden: new Set(traces.filter(({ own }) => own && wrapped.has(own)).map(({ traceId }) => traceId)),
    outdated: known.flatMap(({ traceId, key, isOwn }) =>
      isOwn && newlyWrapped.has(key) && !given.has(traceId) ? traceId : [],
    ),
  };
}
