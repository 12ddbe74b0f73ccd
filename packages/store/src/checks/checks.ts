import { parseJson, stringifyJson } from "@spanreel/trace";
import { markMatching } from "../analysis/queue.ts";
import type { Database, Pool } from "../database.ts";
import { whereTraces } from "../summaries/filters.ts";

/** A team's own check. The store does not look inside its definition. */
export interface StoredCheck<Definition = unknown> {
  /** The kind of its findings. */
  name: string;
  definition: Definition;
  /** Runs before this time were not held to it. Null if all were. */
  since: Date | null;
  /** Why the server no longer applies it. */
  paused: string | null;
  judgedToday: number;
}

/** How many runs are analysed again when a check is saved. */
export const APPLIED_TO_LATEST = 1000;

export async function listChecks<Definition>(
  { sql }: Database,
  project: string,
): Promise<StoredCheck<Definition>[]> {
  const rows = await sql<StoredCheck<string>[]>`
    select name, definition, since, paused,
      case when judged_on = (now() at time zone 'utc')::date then judged else 0 end as "judgedToday"
    from checks where project = ${project} order by name`;
  return rows.map((row) => ({ ...row, definition: parseJson(row.definition) as Definition }));
}

/** Adds or replaces a check. The latest runs of its agent, and all that it flagged before, are analysed again. */
export async function saveCheck(
  pool: Pool,
  project: string,
  name: string,
  definition: { agent?: string },
): Promise<void> {
  const { sql } = pool;
  const { agent } = definition;
  const [first, before] = await sql<{ time: Date }[]>`
    select time from summaries where ${whereTraces(sql, project, { agent })}
    order by time desc limit 2 offset ${APPLIED_TO_LATEST - 1}`;
  const since = before && first?.time;
  await sql`
    insert into checks (project, name, definition, since) values (${project}, ${name}, ${stringifyJson(definition)}, ${since ?? null})
    on conflict (project, name) do update set definition = excluded.definition, since = excluded.since, paused = null`;
  await markMatching(pool, project, whereTraces(sql, project, { kind: name }));
  await markMatching(pool, project, whereTraces(sql, project, { agent, from: since }));
}

/** Its findings go with it. False if there is no such check. */
export async function deleteCheck(pool: Pool, project: string, name: string): Promise<boolean> {
  const { count } = await pool.sql`delete from checks where project = ${project} and name = ${name}`;
  if (count > 0) await markMatching(pool, project, whereTraces(pool.sql, project, { kind: name }));
  return count > 0;
}

/** Does nothing if the check has been changed meanwhile. */
export async function pauseCheck(
  { sql }: Database,
  project: string,
  { name, definition, paused }: StoredCheck,
): Promise<void> {
  await sql`
    update checks set paused = ${paused}
    where project = ${project} and name = ${name} and definition = ${stringifyJson(definition)}`;
}

/** After every run has been marked for analysis. */
export async function noteChecksAppliedToAll({ sql }: Database, project: string): Promise<void> {
  await sql`update checks set since = null where project = ${project}`;
}
