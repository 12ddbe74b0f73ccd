import type { Database } from "../database.ts";
import { storable } from "../text.ts";

/** How far a replay that was started in the browser has got. It is stored, so that any server can tell. */
export interface Progress {
  /** The replay's id, once it is `done`. */
  id: string;
  status: "running" | "done" | "cancelled" | "error";
  done: number;
  total: number;
  message: string | null;
}

/** Its server reports several times a second, so one that has been silent for this long is gone. */
const SILENT_SECONDS = 30;

export async function forgetOldJobs({ sql }: Database): Promise<void> {
  await sql`delete from replay_jobs where reported_at < now() - interval '1 day'`;
}

/** False if the job is no longer running, as when someone has cancelled it. */
export async function reportProgress(
  { sql }: Database,
  project: string,
  progress: Progress,
): Promise<boolean> {
  const row = { ...progress, project, message: progress.message && storable(progress.message) };
  const { count } = await sql`
    insert into replay_jobs ${sql(row)}
    on conflict (project, id) do update set status = excluded.status, done = excluded.done, total = excluded.total,
      message = excluded.message, reported_at = now()
    where replay_jobs.status = 'running'`;
  return count > 0;
}

export async function getProgress({ sql }: Database, project: string, id: string): Promise<Progress | null> {
  const [row] = await sql<(Progress & { isLost: boolean })[]>`
    select id, status, done, total, message,
      status = 'running' and reported_at < now() - make_interval(secs => ${SILENT_SECONDS}) as "isLost"
    from replay_jobs where project = ${project} and id = ${id}`;
  if (!row) return null;
  const { isLost, ...progress } = row;
  return isLost ? { ...progress, status: "error", message: "The server that ran it has stopped." } : progress;
}

/** False if there is no such job. One that has ended stays as it is. */
export async function cancelJob({ sql }: Database, project: string, id: string): Promise<boolean> {
  const { count } = await sql`
    update replay_jobs set status = case when status = 'running' then 'cancelled' else status end
    where project = ${project} and id = ${id}`;
  return count > 0;
}
