import { rearm, withdrawAlerts } from "../alerts/incident-alerts.ts";
import { swapShares } from "../analysis/rollups.ts";
import { type Pool, type Transaction, transact } from "../database.ts";
import { lockTraces, shutProject } from "../locks.ts";
import { SPAN_TABLES } from "../spans/rows.ts";
import { label } from "../summaries/labels.ts";

const BATCH = 200;
const OF_A_TRACE = [
  ...SPAN_TABLES,
  "log_versions",
  "call_keys",
  "marks",
  "notes",
  "scores",
  "judgements",
  "rubric_verdicts",
];
const OF_A_PROJECT = [
  "run_rollups",
  "count_rollups",
  "incidents",
  "replays",
  "replay_jobs",
  "alerts",
  "checks",
  "conversation_scores",
  "leases",
];

/** Deletes traces and all that was derived from them or added to them. Gives how many there were. */
export function deleteTraces(pool: Pool, project: string, ids: string[]): Promise<number> {
  return transact(pool, (sql) => erase(sql, project, ids));
}

/** Takes its locks in the order in which an analysis is saved. */
async function erase(sql: Transaction, project: string, ids: string[]): Promise<number> {
  const theirs = sql`project = ${project} and trace_id = any(${ids}::text[])`;
  await sql`delete from leases where ${theirs}`;
  await lockTraces(sql, project, ids);
  const { count } = await sql`delete from traces where project = ${project} and id = any(${ids}::text[])`;
  for (const table of OF_A_TRACE) await sql`delete from ${sql(table)} where ${theirs}`;

  const findings = await sql<
    { id: string }[]
  >`delete from findings where ${theirs} returning incident_id as id`;
  const incidents = [...new Set(findings.map(({ id }) => id))].sort();
  for (const id of incidents) {
    const left =
      await sql`select from findings where project = ${project} and incident_id = ${id} order by time desc limit 1`;
    if (left.count === 0)
      await sql`delete from incidents where project = ${project} and id = ${id} and status <> 'muted'`;
  }
  await withdrawAlerts(sql, project, ids);
  await rearm(sql, project, incidents);

  const rows = await sql<{ share: string }[]>`delete from summaries where ${theirs} returning share`;
  const shares = rows.map(({ share }) => JSON.parse(share));
  await swapShares(sql, project, shares, []);
  const emptied = sql`project = ${project} and hour = any(${shares.flatMap((share) => share?.hour ?? [])}::text[]::timestamptz[])`;
  await sql`delete from run_rollups where ${emptied} and runs = 0`;
  await sql`delete from count_rollups where ${emptied} and total = 0`;
  return count;
}

async function deleteAll(
  pool: Pool,
  project: string,
  nextBatch: () => Promise<{ id: string }[]>,
): Promise<number> {
  let total = 0;
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    total += await deleteTraces(
      pool,
      project,
      batch.map(({ id }) => id),
    );
  }
  return total;
}

/** Gives how many of production's traces went. The demo's replays go too, with theirs. */
export async function deleteDemo(pool: Pool, project: string): Promise<number> {
  const { sql } = pool;
  const replays = await sql<
    { id: string }[]
  >`select id from replays where project = ${project} and origin = 'demo'`;
  const ids = replays.map(({ id }) => id);
  if (ids.length > 0) {
    const theirs = sql`project = ${project} and replay_id = any(${ids}::text[])`;
    await deleteAll(pool, project, () => sql`select id from traces where ${theirs} limit ${BATCH}`);
    await sql`delete from replays where project = ${project} and id = any(${ids}::text[])`;
  }
  const labelled = sql`project = ${project} and labels @> ${[label("demo", true)]}::text[]`;
  return deleteAll(
    pool,
    project,
    () => sql`select trace_id as id from summaries where ${labelled} limit ${BATCH}`,
  );
}

/** The project `default` is emptied, but stays. */
export async function deleteProject(pool: Pool, project: string): Promise<void> {
  // The keys go first, so that little more arrives.
  await pool.sql`delete from api_keys where project = ${project}`;
  await deleteAll(
    pool,
    project,
    () => pool.sql`select id from traces where project = ${project} limit ${BATCH}`,
  );
  await transact(pool, async (sql) => {
    await shutProject(sql, project);
    const inFlight = await sql<{ id: string }[]>`select id from traces where project = ${project}`;
    await erase(
      sql,
      project,
      inFlight.map(({ id }) => id),
    );
    for (const table of OF_A_PROJECT) await sql`delete from ${sql(table)} where project = ${project}`;
    await sql`delete from projects where id = ${project}`;
    await sql`insert into projects (id) values ('default') on conflict do nothing`;
  });
}

/** What a retention of so many days would delete now. */
export async function countExpiring(
  { sql }: Pool,
  project: string,
  days: number,
): Promise<{ traces: number; replays: number }> {
  const before = new Date(Date.now() - days * 86_400_000);
  const [[{ traces }], [{ replays }]] = await Promise.all([
    sql<[{ traces: number }]>`
      select count(*)::int as traces from traces where project = ${project} and last_seen_at < ${before} and replay_id is null`,
    sql<[{ replays: number }]>`
      select count(*)::int as replays from replays where project = ${project} and created_at < ${before}`,
  ]);
  return { traces, replays };
}

/**
 * Deletes one batch for each project that has a retention, and gives how many traces went. A trace's age is counted
 * from when its last span arrived, since the times in it are only as good as its sender's clock.
 */
export async function deleteExpired(pool: Pool): Promise<number> {
  const { sql } = pool;
  const projects = await sql<{ id: string; before: Date }[]>`
    select id, now() - make_interval(days => retention_days) as before from projects where retention_days is not null`;
  let total = 0;
  for (const { id: project, before } of projects) {
    const expired = await sql<{ id: string }[]>`
      select id from traces where project = ${project} and last_seen_at < ${before} order by last_seen_at limit ${BATCH}`;
    if (expired.length > 0)
      total += await deleteTraces(
        pool,
        project,
        expired.map(({ id }) => id),
      );
    await sql`delete from replays where project = ${project} and id in (
      select id from replays where project = ${project} and created_at < ${before} limit 20)`;
    await sql`delete from alerts where project = ${project} and created_at < ${before}`;
  }
  return total;
}
