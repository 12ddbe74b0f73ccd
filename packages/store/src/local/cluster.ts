import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFile, chown, mkdtemp, open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "@spanreel/trace";
import { type Account, canReach } from "./account.ts";

/** A Postgres data directory, and what it takes to run programs on it. */
export interface Cluster {
  path: string;
  binaries: string;
  account: Account | null;
}

/** The name of both the role and the database. */
export const NAME = "spanreel";

const SETTINGS = `
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
shared_buffers = 256MB
max_wal_size = 2GB
work_mem = 16MB
random_page_cost = 1.1
autovacuum_naptime = 10s
log_checkpoints = off
log_min_error_statement = panic
`;

/** Builds it under another name, so that a first start that is interrupted leaves no half-made cluster. */
export async function createCluster(cluster: Cluster, password: string): Promise<void> {
  const draft = { ...cluster, path: await mkdtemp(`${cluster.path}-new-`) };
  try {
    if (draft.account) await chown(draft.path, draft.account.uid, draft.account.gid);
    await run(draft, "initdb", () => ["--username", NAME, "--encoding=UTF8", "--locale=C", "--auth=trust"]);
    await appendFile(join(draft.path, "postgresql.conf"), SETTINGS);
    await writeFile(join(draft.path, "pg_hba.conf"), `host all ${NAME} 127.0.0.1/32 scram-sha-256\n`);
    const setUp = `alter role ${NAME} password '${password}'\ncreate database ${NAME}\n`;
    await run(draft, "postgres", () => ["--single", "-c", "exit_on_error=on", "postgres"], setUp);
    await rename(draft.path, cluster.path);
  } finally {
    await rm(draft.path, { recursive: true, force: true });
  }
}

export async function startCluster(cluster: Cluster, port: number): Promise<void> {
  try {
    await run(cluster, "pg_ctl", (path) => [
      "start",
      "--timeout=600",
      "--log",
      join(path, "log"),
      "-o",
      `-p ${port}`,
    ]);
  } catch (error) {
    const log = await readFile(join(cluster.path, "log"), "utf8").catch(() => "");
    const reason = log.split("\n").findLast((line) => line.includes("FATAL:"));
    throw reason
      ? new UserError(`Postgres did not start in ${cluster.path}: ${reason.split("FATAL:")[1]?.trim()}`)
      : error;
  }
}

export async function stopCluster(cluster: Cluster, mode: "fast" | "immediate" = "fast"): Promise<void> {
  await run(cluster, "pg_ctl", () => ["stop", "--mode", mode]);
}

/** The port in `postmaster.pid`. Postgres leaves that file behind if it is killed. */
export async function recordedPort(path: string): Promise<number | null> {
  const lines = (await readFile(join(path, "postmaster.pid"), "utf8").catch(() => "")).split("\n");
  return Number(lines[3]) || null;
}

export async function versionOf(path: string): Promise<number | null> {
  return Number(await readFile(join(path, "PG_VERSION"), "utf8").catch(() => "")) || null;
}

/**
 * Runs one of Postgres's programs on the cluster. If the account is barred from a folder above the cluster,
 * it is handed the cluster as an open descriptor, so that no folder of the user's need be opened up.
 */
async function run(
  cluster: Cluster,
  program: string,
  args: (path: string) => string[],
  input = "",
): Promise<void> {
  const barred = !canReach(cluster.account, cluster.path);
  if (barred && process.platform !== "linux") {
    throw new UserError(
      `Postgres does not run as root, and no other user can reach ${dirname(cluster.path)}. Run as another user, or choose another --data-dir.`,
    );
  }
  const folder = barred ? await open(cluster.path) : null;
  const path = folder ? "/proc/self/fd/3" : cluster.path;
  try {
    const child = spawn(join(cluster.binaries, program), args(path), {
      ...cluster.account,
      cwd: "/",
      env: {
        PATH: process.env.PATH,
        LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
        LC_ALL: "C",
        PGDATA: path,
      },
      stdio: ["pipe", "ignore", "pipe", folder?.fd ?? "ignore"],
    });
    child.stdin?.on("error", () => {}).end(input);
    let errors = "";
    child.stderr?.on("data", (chunk) => {
      errors += chunk;
    });
    const closed = once(child, "close").catch(() => {});
    const [code] = await once(child, "exit");
    // On Windows the server that `pg_ctl start` leaves behind holds the pipe open, so only a failure waits for it.
    if (code === 0) child.stderr?.destroy();
    else await closed;
    if (code !== 0)
      throw new UserError(`${program} failed in ${cluster.path}: ${errors.trim().replaceAll("\n", " ")}`);
  } finally {
    await folder?.close();
  }
}
