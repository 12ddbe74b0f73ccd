import { PrismaPg } from "@prisma/adapter-pg";
import { messageOf, UserError } from "@spanreel/trace";
import { connect, type Sql } from "./database.ts";
import { settingsForPg, urlsToTry } from "./database-url.ts";
import { PrismaClient } from "./generated/client.ts";
import { migrate } from "./migrate.ts";
import type { Store } from "./store.ts";

export interface OpenedStore extends Store {
  /** For further pools, such as a worker's. */
  url: string;
  /** The database had no tables of Spanreel's until now. */
  isNew: boolean;
}

/** Connects to the database and brings its schema up to date. */
export async function openStore(databaseUrl: string): Promise<OpenedStore> {
  const url = await firstReachable(urlsToTry(databaseUrl));
  const { sql } = connect(url, { size: 8 });
  try {
    const adapter = new PrismaPg({ ...settingsForPg(sql.options), max: 3, connectionTimeoutMillis: 5000 });
    const { isNew } = await migrate({ sql });
    const prisma = new PrismaClient({ adapter });
    const close = async (): Promise<void> => {
      await Promise.all([sql.end({ timeout: 5 }), prisma.$disconnect()]);
    };
    return { sql, prisma, close, url, isNew };
  } catch (error) {
    await sql.end({ timeout: 0 });
    throw error;
  }
}

async function firstReachable(urls: string[]): Promise<string> {
  let place = "";
  const reasons = new Set<string>();
  for (const url of urls) {
    let sql: Sql | undefined;
    try {
      ({ sql } = connect(url, { size: 1 }));
      place = ` at ${sql.options.host}:${sql.options.port}/${sql.options.database}`;
      await switchOffJit(sql);
      return url;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "SSL_NOT_SUPPORTED" || urls.length === 1) reasons.add(messageOf(error) || String(code));
    } finally {
      await sql?.end({ timeout: 0 });
    }
  }
  throw new UserError(`Cannot reach the database${place} (${[...reasons].join("; ")}). Check DATABASE_URL.`);
}

/**
 * Compiling a query takes longer than any of ours takes to run. A pooler passes on no setting of a connection, so
 * this is made the default of our own role in this database. Where that is not allowed, some pages are slower.
 */
async function switchOffJit(sql: Sql): Promise<void> {
  const [{ isOn, name }] = await sql<[{ isOn: boolean; name: string }]>`
    select current_setting('jit') = 'on' as "isOn", quote_ident(current_database()) as name`;
  if (isOn) await sql.unsafe(`alter role current_user in database ${name} set jit = off`).catch(() => {});
}
