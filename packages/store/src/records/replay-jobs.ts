import type { Database, Fragment } from "../database.ts";
import { storable, toKey } from "../text.ts";

/** How far a replay that was started in the browser has got. It is stored, so that any server can tell. */
export interface Progress {
  /** The replay's id, once it is `done`. */
  id: string;
  status: "running" | "done" | "cancelled" | "error";
  done: number;
  total: number;
  message: string | null;
}

/** The store does not look inside `setup`. */
export interface Job<Setup = object> extends Progress {
  set: string;
  setup: Setup;
  startedAt: Date;
}

/** Its server reports several times a second, so one that has been silent for this long is gone. */
const SILENT_SECONDS = 30;

export async function forgetOldJobs({ sql }: Database): Promise<void> {
  await sql`delete from replay_jobs where reported_at < now() - interval '1 day'`;
}

export async function createJob(
  { sql }: Database,
  project: string,
  { id, set, setup }: Pick<Job, "id" | "set" | "setup">,
): Promise<void> {
  await sql`
    insert into replay_jobs (project, id, set, setup)
    values (${project}, ${id}, ${toKey(set)}, ${JSON.stringify(setup)}::text::jsonb)`;
}

/** False if the job is no longer running, as when someone has cancelled it. */
export async function reportProgress(
  { sql }: Database,
  project: string,
  { id, status, done, total, message }: Progress,
): Promise<boolean> {
  const { count } = await sql`
    update replay_jobs set ${sql({ status, done, total, message: message && storable(message) })}, reported_at = now()
    where project = ${project} and id = ${id} and status = 'running'`;
  return count > 0;
}

export async function getJob<Setup>(
  { sql }: Database,
  project: string,
  id: string,
): Promise<Job<Setup> | null> {
  return (await readJobs<Setup>(sql, project, sql`id = ${storable(id)}`))[0] ?? null;
}

/** Those that are running, and then those that have lately failed, the newest first. */
export function listJobs<Setup>({ sql }: Database, project: string): Promise<Job<Setup>[]> {
  return readJobs(
    sql,
    project,
    sql`status in ('running', 'error') and reported_at > now() - interval '1 hour'`,
  );
}

async function readJobs<Setup>(
  sql: Database["sql"],
  project: string,
  which: Fragment,
): Promise<Job<Setup>[]> {
  const rows = await sql<(Job<Setup> & { isLost: boolean })[]>`
    select id, status, done, total, message, set, setup, started_at as "startedAt",
      status = 'running' and reported_at < now() - make_interval(secs => ${SILENT_SECONDS}) as "isLost"
    from replay_jobs where project = ${project} and ${which}
    order by status = 'running' desc, started_at desc limit 50`;
  return rows.map(({ isLost, ...job }) =>
    isLost ? { ...job, status: "error", message: "The server that ran it has stopped." } : job,
  );
}

/** False if there is no such job. One that has ended stays as it is. */
export async function cancelJob({ sql }: Database, project: string, id: string): Promise<boolean> {
  const { count } = await sql`
    update replay_jobs set status = case when status = 'running' then 'cancelled' else status end
    where project = ${project} and id = ${id}`;
  return count > 0;
}
