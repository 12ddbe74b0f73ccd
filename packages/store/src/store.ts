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
  prices: PriceOverrides | undefined;
  /** The folder of golden sets, if the server was given one. */
  goldenSets: string | null;
  hasOidc: boolean;
}

/** Who is reading a page. The server works it out, and sets `VIEWER_HEADER` to it over whatever was sent. */
export interface Viewer {
  /** Their address, or the name of their key. It is empty on a server that asks for no sign-in. */
  name: string;
  project: string;
  /** Those that they may switch to. */
  projects: string[];
  isAdmin: boolean;
  /** They may manage every project. */
  isOperator: boolean;
  /** The server asks for a sign-in. */
  isShared: boolean;
}

/** The server has one folder of golden sets, which belongs to the project `default` and to its operators. */
export function seesGoldenSets({ project, isOperator }: Viewer): boolean {
  return isOperator || project === "default";
}

export const VIEWER_HEADER = "x-spanreel-viewer";
