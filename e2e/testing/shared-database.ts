import { distribute } from "@spanreel/store/distribution";
import { openStore } from "@spanreel/store/open-store";
import { citusAt } from "@spanreel/store/testing/citus";
import { startDatabase, type TestDatabase } from "@spanreel/store/testing/database";
import postgres from "postgres";
import { afterAll, beforeAll } from "vitest";
import { type Server, serve, spanreel } from "./product.ts";

/** Reads or changes a server's database behind its back. */
export function query(
  { databaseUrl }: { databaseUrl: string },
  run: (sql: postgres.Sql) => Promise<unknown>,
) {
  const sql = postgres(databaseUrl);
  return run(sql).finally(() => sql.end());
}

/** The coordinator of a Citus cluster, on which the tests then run. docs/scaling.md says how. */
export const CITUS = process.env.SPANREEL_TEST_CITUS;

/** One Postgres for a test file. Each server gets a database of its own, and is stopped at the end. */
export function sharedDatabase() {
  const servers: Server[] = [];
  const context = {
    cluster: undefined as unknown as TestDatabase,
    citus: undefined as Awaited<ReturnType<typeof citusAt>> | undefined,
    /** A new database: a distributed one, if there is a Citus. */
    async another() {
      if (!context.citus) return context.cluster.another();
      const store = await openStore(await context.citus.another());
      await distribute(store, 4).finally(store.close);
      return store.url;
    },
    /** A server on the file's own Postgres, whatever the others are on, for a test that crashes it. */
    serveLocally: async (env: Record<string, string> = {}) =>
      context.serve({ ...env, DATABASE_URL: await context.cluster.another() }),
    async serve(env: Record<string, string> = {}, ...flags: string[]) {
      const databaseUrl = env.DATABASE_URL ?? (await context.another());
      const server = await serve({ ...env, DATABASE_URL: databaseUrl }, ...flags);
      servers.push(server);
      // The flag loads the demo only into a new database, which a distributed one no longer is.
      if (CITUS && flags.includes("--demo")) await spanreel(["demo"], server);
      return { ...server, databaseUrl };
    },
  };
  beforeAll(async () => {
    context.cluster = await startDatabase();
    if (CITUS) context.citus = await citusAt(CITUS);
  });
  afterAll(async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await Promise.all([context.cluster.stop(), context.citus?.dropAll()]);
  });
  return context;
}
