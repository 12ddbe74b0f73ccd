import { type Database, type Plain, plain, type Transaction, valuesOf } from "./database.ts";
import { compareKeys } from "./text.ts";

/** Sets our advisory locks on projects apart from any other program's. */
const PROJECT_LOCKS = 0x5350414e;
/** The lock that Prisma's own tools take, so that they and any number of servers keep out of each other's way. */
const SCHEMA_LOCK = 72707369;
const STALLED_SECONDS = 20;

/** Takes turns at changing the schema. That may take long, so it goes by a name that is never taken for stalled. */
export async function lockSchema(sql: Transaction): Promise<void> {
  await sql`select set_config('application_name', 'spanreel schema', true), pg_advisory_xact_lock(${SCHEMA_LOCK})`;
}

/**
 * Keeps a project from being deleted until the transaction ends. Any number of writers hold it at once.
 * Gives the database's time, or null if there is no such project.
 */
export async function holdProject(sql: Transaction, project: string): Promise<Date | null> {
  const id = plain(sql, project);
  const [, [row]] = await sql.batch([
    sql`select pg_advisory_xact_lock_shared(${plain(sql, PROJECT_LOCKS)}, hashtext(${id}))`,
    // A statement of its own, so that it sees a deletion that the first had to wait for.
    sql<{ now: Date }[]>`select now()::timestamptz(3) as now from projects where id = ${id}`,
  ]);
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
 * Creates the rows of `traces` that are missing, and locks them all. Gives the ids of the new ones. Every writer
 * starts with this, and so takes its locks in one order: by key, and on Citus by shard before that. Citus keeps an
 * order only for a list of values, and runs no `for update` across shards, hence an upsert that changes nothing.
 */
export async function createOrLockTraces(
  sql: Transaction,
  rows: { project: string; id: string; [column: string]: Plain }[],
): Promise<string[]> {
  const sorted = rows.toSorted((a, b) => compareKeys(a.id, b.id));
  const created: string[] = [];
  for (const values of valuesOf(sql, sorted)) {
    const some = await sql<{ id: string }[]>`
      insert into traces ${values}
      on conflict (project, id) do update set revision = 0 where false returning id`;
    created.push(...some.map(({ id }) => id));
  }
  return created;
}

/** Locks those of some traces that exist. */
export async function lockTraces(sql: Transaction, project: string, ids: string[]): Promise<void> {
  const missing = await createOrLockTraces(
    sql,
    [...new Set(ids)].map((id) => ({ project, id })),
  );
  if (missing.length > 0)
    await sql`delete from traces where project = ${project} and id = any(${missing}::text[])`;
}

/**
 * Ends the transactions of servers that have frozen or been cut off, which would keep their locks for ever.
 * Postgres's own time-outs miss a client that stops in the middle of a statement. Citus reports a wait for its
 * workers as one for the client, so a long read is spared. Gives how many there were.
 */
export async function endStalledTransactions({ sql }: Database): Promise<number> {
  const { count } = await sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where application_name = current_setting('application_name')
      and datname = current_database() and usename = current_user
      and xact_start is not null and wait_event in ('ClientRead', 'ClientWrite')
      and (state <> 'active' or pid in (select pid from pg_locks where mode = 'RowExclusiveLock'))
      and state_change < now() - make_interval(secs => ${STALLED_SECONDS})`;
  return count;
}
