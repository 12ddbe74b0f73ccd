import pRetry from "p-retry";
import postgres from "postgres";

export type Sql = postgres.Sql;
export type Transaction = postgres.TransactionSql;
export type Fragment = postgres.Fragment;

/** What the bulk writes and the heavy reads need: a pool, or a transaction on one. */
export interface Database {
  sql: Sql | Transaction;
}

export interface Pool {
  sql: Sql;
  /** How long to wait for a connection or a lock before giving up. By default, for as long as it takes. */
  patienceSeconds?: number;
}

/** Nothing relies on the state of a connection, so that a pooler in transaction mode can stand in between. */
export function connect(
  url: string,
  { size, patienceSeconds = 0 }: Omit<Pool, "sql"> & { size: number },
): Pool {
  const sql = postgres(url, {
    max: size,
    // This also keeps a plan that was made while the tables were empty from being used once they are not.
    prepare: false,
    // A pooler may hand its connection on after the first of two queries that were sent together.
    max_pipeline: 1,
    onnotice: () => {},
    connect_timeout: 5,
    queue_timeout: patienceSeconds,
    query_timeout: 300,
    backoff: () => 0.2,
    connection: { application_name: "spanreel" },
  });
  return { sql, patienceSeconds };
}

export type Plain = string | number | boolean | null;

/** The type of a quoted literal, which Postgres works out from where it stands. */
const UNKNOWN_OID = 705;

/** A statement whose parameters are all of this kind is sent at once. Any other first has to ask the server for their types. */
export function plain(sql: Database["sql"], value: Plain): postgres.Parameter<Plain> {
  return sql.typed(value, UNKNOWN_OID);
}

/** A statement takes at most 65,535 parameters. */
const ROWS_A_STATEMENT = 5000;

/** Gives the columns and values for an insert of some rows, in as many parts as that takes statements. */
export function* valuesOf(
  sql: Database["sql"],
  rows: Record<string, Plain>[],
): Iterable<postgres.Helper<object[], []>> {
  const given = rows.map((row) => {
    const values: Record<string, postgres.Parameter<Plain>> = {};
    for (const column in row) values[column] = plain(sql, row[column] ?? null);
    return values;
  });
  for (let from = 0; from < given.length; from += ROWS_A_STATEMENT)
    yield sql(given.slice(from, from + ROWS_A_STATEMENT));
}

const DEADLOCK = "40P01";

/**
 * By default Citus has a write to several shards wait for every other such write, so that they cannot deadlock. Ours
 * lock their traces in one order instead. With one connection to each worker, a trace's rows also appear there at
 * once. Plain Postgres accepts these settings and ignores them.
 */
const FOR_CITUS = `set local citus.enable_deadlock_prevention = off; set local citus.multi_shard_modify_mode = sequential;
  set local citus.propagate_set_commands = local;`;

/** Runs `work` in one transaction, and again if Postgres ends it to break a deadlock. */
export function transact<Result>(
  { sql, patienceSeconds }: Pool,
  work: (sql: Transaction) => Promise<Result>,
): Promise<Result> {
  const settings = FOR_CITUS + (patienceSeconds ? `set local lock_timeout = ${patienceSeconds * 1000}` : "");
  const patiently = async (transaction: Transaction): Promise<Result> => {
    await transaction.unsafe(settings);
    return work(transaction);
  };
  return pRetry(() => sql.begin(patiently) as Promise<Result>, {
    retries: 3,
    minTimeout: 20,
    randomize: true,
    shouldRetry: (error) => codeOf(error) === DEADLOCK,
  });
}

/** The network's and the drivers' codes, then Postgres's classes: connection, resources, locks, shutdown. */
const PASSING_FAULT = /^(E[A-Z_]+$|CONNECT|QUEUE_TIMEOUT|QUERY_TIMEOUT|P10|P2024|08|40|53|55P03|57)/;

/** Whether the database is down or busy, so that the same call may work later. */
export function isUnavailable(error: unknown): boolean {
  return PASSING_FAULT.test(codeOf(error));
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
