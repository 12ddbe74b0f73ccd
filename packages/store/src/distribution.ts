// The same SQL runs on one Postgres and on Citus. This file is all that knows which of the two it is.
import { messageOf, UserError } from "@spanreel/trace";
import { type Fragment, type Pool, type Transaction, transact } from "./database.ts";
import { lockSchema } from "./locks.ts";

export interface Distribution {
  /** The tables that were not distributed before. */
  tables: string[];
  workers: number;
  shards: number;
}

/** Spreads the large tables over Citus's workers, with their rows. It does all of that or none of it. */
export function distribute(pool: Pool, shards: number): Promise<Distribution> {
  return transact(pool, async (sql) => {
    await lockSchema(sql);
    const workers = await countWorkers(sql);
    const isFirst = !(await isDistributed(sql));
    if (isFirst) {
      await distributeTable(sql, "traces", sql`'id', shard_count => ${shards}::int`);
      await keepConnections(sql);
    }
    const others = await distributeNewTables(sql);
    const [{ count }] = await sql<[{ count: number }]>`
      select count(*)::int from pg_dist_shard where logicalrelid = 'traces'::regclass`;
    return { tables: isFirst ? ["traces", ...others] : others, workers, shards: count };
  }).catch((error) => {
    throw UserError.is(error) ? error : new UserError(`Nothing was distributed: ${messageOf(error)}.`);
  });
}

/**
 * Where `traces` is distributed, so is each table whose key holds a trace's id, and a trace's rows are on one worker.
 * All else is small and stays on the coordinator, as do the leases, so that they are locked in one order.
 */
export async function distributeNewTables(sql: Transaction): Promise<string[]> {
  if (!(await isDistributed(sql))) return [];
  const tables = await sql<{ name: string }[]>`
    select relname as name from pg_class
    join pg_index on indrelid = pg_class.oid and indisprimary
    join pg_attribute on attrelid = pg_class.oid and attnum = any(indkey) and attname = 'trace_id'
    where relnamespace = current_schema()::regnamespace and relname <> 'leases'
      and pg_class.oid not in (select logicalrelid from pg_dist_partition where partmethod = 'h')
    order by relname`;
  for (const { name } of tables) await distributeTable(sql, name, sql`'trace_id', colocate_with => 'traces'`);
  return tables.map(({ name }) => name);
}

async function distributeTable(sql: Transaction, name: string, how: Fragment): Promise<void> {
  await sql`select create_distributed_table(${name}::text::regclass, ${how})`;
  await sql`select truncate_local_data_after_distributing_table(${name}::text::regclass)`;
}

/** By default a query opens up to 16 connections to a worker and closes all but one, which is dearer than the query. */
async function keepConnections(sql: Transaction): Promise<void> {
  const [{ name }] = await sql<[{ name: string }]>`select quote_ident(current_database()) as name`;
  for (const setting of ["max_adaptive_executor_pool_size", "max_cached_conns_per_worker"])
    await sql.unsafe(`alter role current_user in database ${name} set citus.${setting} = 2`);
}

async function isDistributed(sql: Transaction): Promise<boolean> {
  if (!(await hasCitus(sql))) return false;
  return (await sql`select from pg_dist_partition where logicalrelid = 'traces'::regclass`).count > 0;
}

async function hasCitus(sql: Transaction): Promise<boolean> {
  return (await sql`select from pg_extension where extname = 'citus'`).count > 0;
}

/** Throws if there are none, and says which step of setting Citus up is missing. */
async function countWorkers(sql: Transaction): Promise<number> {
  if ((await sql`select from pg_settings where name = 'citus.version'`).count === 0)
    throw new UserError(
      "This Postgres does not run Citus. Install it on every node, put citus first in shared_preload_libraries, and restart.",
    );
  if (!(await hasCitus(sql)))
    throw new UserError(
      "This database lacks the extension. Run `create extension citus` in it, on every node.",
    );
  const { count } = await sql`select from citus_get_active_worker_nodes()`;
  if (count === 0)
    throw new UserError(
      "This database has no workers. In it, run `select citus_set_coordinator_host('HOST', 5432)`, and `select citus_add_node('HOST', 5432)` for each worker.",
    );
  return count;
}
