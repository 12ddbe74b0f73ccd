import { startDatabase, type TestDatabase } from "@spanreel/store/testing/database";
import postgres from "postgres";
import { afterAll, beforeAll } from "vitest";
import { type Server, serve } from "./product.ts";

/** Reads or changes a server's database behind its back. */
export function query(
  { databaseUrl }: { databaseUrl: string },
  run: (sql: postgres.Sql) => Promise<unknown>,
) {
  const sql = postgres(databaseUrl);
  return run(sql).finally(() => sql.end());
}

/** One Postgres for a test file. Each server gets a database of its own in it, and is stopped at the end. */
export function sharedDatabase() {
  const servers: Server[] = [];
  const context = {
    cluster: undefined as unknown as TestDatabase,
    async serve(env: Record<string, string> = {}, ...flags: string[]) {
      const databaseUrl = env.DATABASE_URL ?? (await context.cluster.another());
      const server = await serve({ ...env, DATABASE_URL: databaseUrl }, ...flags);
      servers.push(server);
      return { ...server, databaseUrl };
    },
  };
  beforeAll(async () => {
    context.cluster = await startDatabase();
  });
  afterAll(async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await context.cluster.stop();
  });
  return context;
}
