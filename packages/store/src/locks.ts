import type { Database, Transaction } from "./database.ts";

/** Sets our advisory locks on projects apart from any other program's. */
const PROJECT_LOCKS = 0x5350414e;
const STALLED_SECONDS = 20;

/**
 * Keeps a project from being deleted until the transaction ends. Any number of writers hold it at once.
 * Gives the database's time, or null if there is no such project.
 */
export async function holdProject(sql: Transaction, project: string): Promise<Date | null> {
  await sql`select pg_advisory_xact_lock_shared(${PROJECT_LOCKS}, hashtext(${project}))`;
  // A statement of its own, so that it sees a deletion that the first had to wait for.
  const [row] = await sql<
    { now: Date }[]
  >`select now()::timestamptz(3) as now from projects where id = ${project}`;
  return row?.now ?? null;
}

/** Waits for those who hold the project, and keeps new ones waiting until the transaction ends. */
export async function shutProject(sql: Transaction, project: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(${PROJECT_LOCKS}, hashtext(${project}))`;
}

/** Takes turns with other transactions that lock any of the same names. */
export async function lockNames(sql: Transaction, names: string[]): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(name, 0)) from unnest(${names.toSorted()}::text[]) as name`;
}

/**
 * Locks traces in key order, as ingest does, so that the two cannot deadlock. An upsert that changes nothing
 * takes the same locks as `for update`, and unlike that it can be run across shards.
 */
export async function lockTraces(sql: Transaction, project: string, ids: string[]): Promise<void> {
  const revived = await sql<{ id: string }[]>`
    insert into traces (project, id)
    select project, id from traces where project = ${project} and id = any(${ids}::text[]) order by id
    on conflict (project, id) do update set revision = 0 where false
    returning id`;
  // These were deleted while the statement waited for them.
  if (revived.length > 0)
    await sql`delete from traces where project = ${project} and id = any(${revived.map(({ id }) => id)}::text[])`;
}

/**
 * Ends the transactions of servers that have frozen or been cut off, which would keep their locks for ever.
 * Postgres's own time-outs miss a client that stops in the middle of a statement. Gives how many there were.
 */
export async function endStalledTransactions({ sql }: Database): Promise<number> {
  const { count } = await sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where application_name = current_setting('application_name')
      and datname = current_database() and usename = current_user
      and xact_start is not null and wait_event in ('ClientRead', 'ClientWrite')
      and state_change < now() - make_interval(secs => ${STALLED_SECONDS})`;
  return count;
}
