import { groupBy } from "@spanreel/trace";
import { type Database, type Fragment, type Pool, type Transaction, transact } from "../database.ts";
import { lockTraces } from "../locks.ts";
import { forgetAttempts } from "./leases.ts";

const PAGE = 1000;

/** Marks the running traces that have now been silent for too long. Gives how many there were. */
export async function markAbandoned(pool: Pool): Promise<number> {
  const silent = await pool.sql<{ project: string; id: string }[]>`
    select project, id from traces where abandon_at <= now() limit ${PAGE}`;
  for (const [project, traces] of groupBy(silent, (trace) => trace.project))
    await lockAndMark(pool, project, traces);
  return silent.length;
}

/** Marks one trace, after a change to what its analysis reads. False if there is no such trace. */
export async function markDue({ sql }: Database, project: string, id: string): Promise<boolean> {
  const { count } = await sql`
    update traces set due_at = now(), revision = revision + 1 where project = ${project} and id = ${id} and span_count > 0`;
  return count > 0;
}

/** Marks all of a project's traces, or those analysed by detectors older than a version. */
export async function markForReanalysis(
  pool: Pool,
  project: string,
  olderThan = 2 ** 31 - 1,
): Promise<number> {
  const outdated = pool.sql`project = ${project} and detectors_version < ${olderThan}`;
  return markMatching(pool, project, outdated, () => forgetAttempts(pool, project));
}

/** Marks the traces whose summaries meet a condition, a page at a time. `first` is called before that, if there are any. */
export async function markMatching(
  pool: Pool,
  project: string,
  where: Fragment,
  first?: () => Promise<void>,
): Promise<number> {
  for (let total = 0, after = ""; ; ) {
    const page = await pool.sql<{ id: string }[]>`
      select trace_id as id from summaries where ${where} and trace_id > ${after} order by trace_id limit ${PAGE}`;
    const last = page.at(-1);
    if (!last) return total;
    if (total === 0) await first?.();
    await lockAndMark(pool, project, page);
    total += page.length;
    after = last.id;
  }
}

function lockAndMark(pool: Pool, project: string, traces: { id: string }[]): Promise<void> {
  const ids = traces.map(({ id }) => id);
  return transact(pool, async (sql) => {
    await lockTraces(sql, project, ids);
    await markAllDue(sql, project, ids);
  });
}

/** The traces must be locked. */
export async function markAllDue(sql: Transaction, project: string, ids: string[]): Promise<void> {
  await sql`
    update traces set due_at = now(), abandon_at = null, revision = revision + 1
    where project = ${project} and id = any(${ids}::text[])`;
}

export interface Backlog {
  traces: number;
  /** How long the oldest has been due. */
  lagSeconds: number;
  setAside: number;
  alerts: number;
}

export async function getBacklog({ sql }: Database, projects: string[] | "all"): Promise<Backlog> {
  const theirs = projects === "all" ? sql`true` : sql`project = any(${projects}::text[])`;
  const [backlog] = await sql<[Backlog]>`
    select * from
      (select count(*)::int as traces, greatest(0, extract(epoch from now() - min(due_at)))::float8 as "lagSeconds"
        from traces where due_at is not null and ${theirs}) as due,
      (select count(*)::int as "setAside" from traces where set_aside is not null and ${theirs}) as failed,
      (select count(*)::int as alerts from alerts where due_at is not null and ${theirs}) as unsent`;
  return backlog;
}

export async function countSetAside({ sql }: Database): Promise<number> {
  const [{ count }] = await sql<
    [{ count: number }]
  >`select count(*)::int from traces where set_aside is not null`;
  return count;
}
