import { hash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UserError } from "@spanreel/trace";
import { type Pool, type Transaction, transact } from "./database.ts";
import { distributeNewTables } from "./distribution.ts";
import { lockSchema } from "./locks.ts";
import { packageRoot } from "./package-root.ts";

/** Up to a semicolon that ends a line, outside `$$`. Citus changes a table only in a statement that is sent alone. */
const STATEMENT = /(?:\$\$.*?\$\$|[^;]|;(?!\n))+/gs;

interface Migration {
  name: string;
  script: string;
}

/** Applies `prisma/migrations` and records them as Prisma would, without its native schema engine. */
export async function migrate(
  pool: Pool,
  folder = join(packageRoot(), "prisma", "migrations"),
): Promise<{ isNew: boolean }> {
  const migrations = await readMigrations(folder);
  return transact(pool, async (sql) => {
    await lockSchema(sql);
    const applied = await readApplied(sql);
    for (const [name, checksum] of applied) {
      if (!migrations.some((known) => known.name === name && checksumsOf(known).includes(checksum))) {
        throw new UserError(
          `The database was set up by another version or program (migration ${name}). Upgrade Spanreel, or give it a database of its own.`,
        );
      }
    }
    for (const migration of migrations) if (!applied.has(migration.name)) await apply(sql, migration);
    return { isNew: applied.size === 0 };
  }).catch((error) => {
    throw UserError.is(error) ? error : new UserError(`Cannot set up the database: ${messageOf(error)}.`);
  });
}

/** A checkout on Windows may have had CRLF for its line ends when the migration was applied. */
function checksumsOf({ script }: Migration): string[] {
  return [script, script.replaceAll("\n", "\r\n")].map((text) => hash("sha256", text));
}

async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => {
      const script = await readFile(join(folder, name, "migration.sql"), "utf8");
      return { name, script: script.replaceAll("\r\n", "\n") };
    }),
  );
}

async function readApplied(sql: Transaction): Promise<Map<string, string>> {
  await sql`
    create table if not exists _prisma_migrations (
      id varchar(36) primary key,
      checksum varchar(64) not null,
      finished_at timestamptz,
      migration_name varchar(255) not null,
      logs text,
      rolled_back_at timestamptz,
      started_at timestamptz not null default now(),
      applied_steps_count integer not null default 0
    )`;
  const rows = await sql<{ name: string; checksum: string }[]>`
    select migration_name as name, checksum from _prisma_migrations where finished_at is not null`;
  return new Map(rows.map(({ name, checksum }) => [name, checksum]));
}

async function apply(sql: Transaction, { name, script }: Migration): Promise<void> {
  for (const statement of script.match(STATEMENT) ?? []) await sql.unsafe(statement);
  await distributeNewTables(sql);
  await sql`
    insert into _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
    values (${randomUUID()}, ${hash("sha256", script)}, ${name}, clock_timestamp(), 1)`;
}
