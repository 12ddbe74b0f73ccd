import type { PriceOverrides } from "@spanreel/trace";
import type { Pool } from "./database.ts";
import type { PrismaClient } from "./generated/client.ts";

/** Two pools on one database: `sql` for bulk writes and heavy reads, `prisma` for ordinary records. */
export interface Store extends Pool {
  prisma: PrismaClient;
  close(): Promise<void>;
}

/** What the server leaves for the pages, under `globalThis[Symbol.for("spanreel.web")]`. */
export interface WebContext {
  store: Store;
  project: string;
  prices: PriceOverrides | undefined;
  /** The folder of golden sets, if the server was given one. */
  goldenSets: string | null;
}
