import { parseJson, type Summary } from "@spanreel/trace";
import type { Database, Fragment } from "../database.ts";
import { label } from "./labels.ts";

export interface ListedTrace {
  summary: Summary;
  /** When the run started or, if it has no times, when it arrived. */
  time: Date;
  /** When it was last analysed. */
  updatedAt: Date;
  replayId: string | null;
  markedWrong: boolean;
}

export type ListedRow = Omit<ListedTrace, "summary"> & { summary: string };

export function listedColumns(sql: Database["sql"]): Fragment {
  return sql`summary, time, updated_at as "updatedAt", nullif(replay_id, '') as "replayId",
    ${label("mark", "wrong")} = any(labels) as "markedWrong"`;
}

export function toListed({ summary, time, updatedAt, replayId, markedWrong }: ListedRow): ListedTrace {
  return { summary: parseJson(summary) as unknown as Summary, time, updatedAt, replayId, markedWrong };
}

/** Null until the trace has been analysed. */
export async function getTrace({ sql }: Database, project: string, id: string): Promise<ListedTrace | null> {
  const [row] = await sql<ListedRow[]>`
    select ${listedColumns(sql)} from summaries where project = ${project} and trace_id = ${id}`;
  return row ? toListed(row) : null;
}

/** The traces that this one's spans link to, and those that link to it, such as a sub-agent's in another process. */
export async function linkedTraces({ sql }: Database, project: string, id: string): Promise<ListedTrace[]> {
  const prefix = label("link", "");
  const [own] = await sql<{ labels: string[] }[]>`
    select labels from summaries where project = ${project} and trace_id = ${id}`;
  const linked = own?.labels.flatMap((one) => (one.startsWith(prefix) ? one.slice(prefix.length) : [])) ?? [];
  const rows = await sql<ListedRow[]>`
    select ${listedColumns(sql)} from summaries
    where project = ${project} and (labels @> ${[prefix + id]}::text[] or trace_id = any(${linked}::text[]))
    order by time, trace_id limit 1000`;
  return rows.map(toListed);
}

export interface Stats {
  traces: number;
  spans: number;
  pendingAnalysis: number;
}

/** Of production's traces, but for the backlog, which is every trace's. */
export async function getStats({ sql }: Database, project: string): Promise<Stats> {
  const [stats] = await sql<[Stats]>`
    select count(*) filter (where replay_id is null and span_count > 0)::float8 as traces,
      coalesce(sum(span_count) filter (where replay_id is null), 0)::float8 as spans,
      count(due_at)::float8 as "pendingAnalysis"
    from traces where project = ${project}`;
  return stats;
}
