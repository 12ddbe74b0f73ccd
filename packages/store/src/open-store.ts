import { PrismaPg } from "@prisma/adapter-pg";
import { messageOf, UserError } from "@spanreel/trace";
import { connect } from "./database.ts";
import { PrismaClient } from "./generated/client.ts";
import { migrate } from "./migrate.ts";
import type { Store } from "./store.ts";

export interface OpenedStore extends Store {
  /** For further pools, such as a worker thread's. */
  url: string;
  /** The database had no tables of Spanreel's until now. */
  isNew: boolean;
}

/** Connects to the database and brings its schema up to date. */
export async function openStore(databaseUrl: string): Promise<OpenedStore> {
  const { href: url, host, pathname } = parseUrl(databaseUrl);
  const { sql } = connect(url, { size: 8 });
  try {
    await sql`select 1`.catch((error) => {
      const reason = messageOf(error) || error.code;
      throw new UserError(`Cannot reach the database at ${host}${pathname} (${reason}). Check DATABASE_URL.`);
    });
    const { isNew } = await migrate({ sql });
    const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString: url, max: 3 }) });
    const close = async (): Promise<void> => {
      await Promise.all([sql.end({ timeout: 5 }), prisma.$disconnect()]);
    };
    return { sql, prisma, close, url, isNew };
  } catch (error) {
    await sql.end({ timeout: 0 });
    throw error;
  }
}

function parseUrl(text: string): URL {
  if (!/^postgres(ql)?:\/\//.test(text) || !URL.canParse(text)) {
    throw new UserError(
      "DATABASE_URL is not a Postgres URL. Write it like postgres://user:password@host:5432/name.",
    );
  }
  const url = new URL(text);
  // URLs written for Prisma end in this, and Postgres would refuse it as an unknown setting.
  if (url.searchParams.get("schema") === "public") url.searchParams.delete("schema");
  return url;
}
