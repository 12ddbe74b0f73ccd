import { UserError } from "@spanreel/trace";
import { markDue } from "../analysis/queue.ts";
import { type Database, type Fragment, type Pool, type Transaction, transact } from "../database.ts";
import { createOrLockTraces, holdProject } from "../locks.ts";
import type { Score } from "./score.ts";

/** The trace need not have arrived. Its row is then made empty, as it is for a log record that comes first. */
export function scoreRun(
  pool: Pool,
  project: string,
  id: string,
  scores: Record<string, Score>,
): Promise<void> {
  return transact(pool, async (sql) => {
    if (!(await holdProject(sql, project))) throw new UserError(`The project ${project} has been deleted.`);
    await createOrLockTraces(sql, [{ project, id }]);
    await markDue({ sql }, project, id);
    await writeScores(sql, project, id, scores);
  });
}

/** Each replaces the trace's score of the same name. A boolean is stored as both a number and a category. */
export async function writeScores(
  sql: Transaction,
  project: string,
  traceId: string,
  scores: Record<string, Score>,
): Promise<void> {
  const rows = Object.entries(scores).map(([name, { value, comment, createdAt }]) => ({
    name,
    value: typeof value === "string" ? null : Number(value),
    category: typeof value === "number" ? null : String(value),
    comment: comment || null,
    at: createdAt ?? new Date(),
  }));
  if (rows.length === 0) return;
  await sql`
    insert into scores (project, trace_id, name, value, category, comment, created_at)
    select ${project}, ${traceId}, * from json_to_recordset(${JSON.stringify(rows)}::text::json)
      as given (name text, value float8, category text, comment text, at timestamptz)
    on conflict (project, trace_id, name) do update set
      value = excluded.value, category = excluded.category, comment = excluded.comment, created_at = excluded.created_at`;
}

/** A row of `scores` as a `Score`. */
export function scoreJson(sql: Database["sql"]): Fragment {
  return sql`json_build_object('comment', comment, 'createdAt', created_at, 'value',
    case when value is null then to_json(category) when category is null then to_json(value) else to_json(value = 1) end)`;
}

export interface GivenScore extends Score {
  traceId: string;
  name: string;
}

/** The scores that were posted for some traces, the newest first. */
export async function scoresOf(
  { sql }: Database,
  project: string,
  traceIds: string[],
): Promise<GivenScore[]> {
  const rows = await sql<{ traceId: string; name: string; score: Score }[]>`
    select trace_id as "traceId", name, ${scoreJson(sql)} as score from scores
    where project = ${project} and trace_id = any(${traceIds}::text[]) order by created_at desc nulls last, name`;
  return rows.map(({ score, ...row }) => ({ ...row, ...score }));
}
