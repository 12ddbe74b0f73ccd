import { appendFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { NAME, recordedPort, startCluster, stopCluster } from "../local/cluster.ts";
import { freePort, prepareCluster } from "../local/local-database.ts";

export type TestDatabase = Awaited<ReturnType<typeof startDatabase>>;

/** A real Postgres in a temporary folder. */
export async function startDatabase() {
  const folder = await mkdtemp(join(tmpdir(), "spanreel-test-"));
  const { cluster, password, release } = await prepareCluster(folder);
  // A file's tests keep a dozen servers on it.
  await appendFile(join(cluster.path, "postgresql.conf"), "max_connections = 400\n");
  const port = await freePort();
  await startCluster(cluster, port);
  const urlOf = (name: string) => `postgres://${NAME}:${password}@127.0.0.1:${port}/${name}`;
  const crash = () => stopCluster(cluster, "immediate");
  let created = 0;
  return {
    url: urlOf(NAME),
    path: cluster.path,
    /** The URL of a new, empty database in the same cluster. */
    async another() {
      const name = `test_${++created}`;
      const sql = postgres(urlOf(NAME));
      await sql`create database ${sql(name)}`.finally(() => sql.end());
      return urlOf(name);
    },
    /** Stops it with no checkpoint, so that `resume` has to recover. */
    crash,
    resume: () => startCluster(cluster, port),
    async stop() {
      if (await recordedPort(cluster.path)) await crash();
      await release();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
