import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "@spanreel/trace";
import getPort from "get-port";
import pRetry from "p-retry";
import postgres from "postgres";
import { accountFor } from "./account.ts";
import { findBinaries } from "./binaries.ts";
import {
  type Cluster,
  createCluster,
  NAME,
  recordedPort,
  startCluster,
  stopCluster,
  versionOf,
} from "./cluster.ts";

export interface LocalDatabase {
  url: string;
  stop(): Promise<void>;
}

/** Held by the server that uses a data folder. Unlike a lock file, it goes when the server does, however it dies. */
const OWNER_LOCK = 0x5350414e;
const STARTING_UP = "57P03";

/** Runs a private Postgres in a folder, or adopts the one that a killed server left running there. */
export async function startLocalDatabase(dataDir: string): Promise<LocalDatabase> {
  const { cluster, password, release } = await prepareCluster(dataDir);
  const urlOn = (port: number): string => `postgres://${NAME}:${password}@127.0.0.1:${port}/${NAME}`;
  try {
    let port = await recordedPort(cluster.path);
    if (!port || !(await answers(urlOn(port)))) {
      port = await freePort();
      await startCluster(cluster, port);
    }
    const owner = postgres(urlOn(port), { max: 1, max_lifetime: null, backoff: () => 0 });
    if (!(await claim(owner))) {
      await owner.end();
      throw new UserError(
        `The data folder ${dataDir} is in use by another Spanreel. Stop it, or choose another --data-dir.`,
      );
    }
    const stopping = new AbortController();
    const watching = keepRunning(cluster, port, owner, stopping.signal);
    const stop = async (): Promise<void> => {
      stopping.abort();
      await watching;
      await owner.end({ timeout: 0 });
      if (await recordedPort(cluster.path)) await stopCluster(cluster);
      await release();
    };
    return { url: urlOn(port), stop };
  } catch (error) {
    await release();
    throw error;
  }
}

/** Finds binaries for the folder's cluster, and creates the cluster if there is none. */
export async function prepareCluster(
  dataDir: string,
): Promise<{ cluster: Cluster; password: string; release(): Promise<void> }> {
  const password = await readPassword(dataDir).catch((error) => {
    throw new UserError(
      `Cannot use ${dataDir} as the data folder (${messageOf(error)}). Choose another --data-dir.`,
    );
  });
  const path = join(await realpath(dataDir), "postgres");
  const account = accountFor(path);
  const version = await versionOf(path);
  const { folder, release } = await findBinaries(account, version);
  const cluster = { path, binaries: folder, account };
  if (version === null) await createCluster(cluster, password);
  return { cluster, password, release };
}

async function readPassword(dataDir: string): Promise<string> {
  const created = await mkdir(dataDir, { recursive: true });
  if (created) await writeFile(join(dataDir, ".gitignore"), "*\n");
  const file = join(dataDir, "password");
  if (!existsSync(file) && !existsSync(join(dataDir, "postgres"))) {
    await writeFile(file, randomBytes(24).toString("hex"), { mode: 0o600, flag: "wx" });
  }
  return (await readFile(file, "utf8")).trim();
}

async function answers(url: string): Promise<boolean> {
  const sql = postgres(url, { max: 1, connect_timeout: 5 });
  try {
    await pRetry(() => sql`select 1`, {
      shouldRetry: (error) => "code" in error && error.code === STARTING_UP,
      minTimeout: 100,
    });
    return true;
  } catch {
    return false;
  } finally {
    await sql.end({ timeout: 0 });
  }
}

async function claim(owner: postgres.Sql): Promise<boolean> {
  const [{ claimed }] = await owner<
    [{ claimed: boolean }]
  >`select pg_try_advisory_lock(${OWNER_LOCK}) as claimed`;
  return claimed;
}

/** Starts Postgres again should it die. While that fails, the server answers 503 and logs why. */
async function keepRunning(
  cluster: Cluster,
  port: number,
  owner: postgres.Sql,
  signal: AbortSignal,
): Promise<void> {
  while (await sleep(1000, true, { signal }).catch(() => false)) {
    await claim(owner)
      .catch(() => startCluster(cluster, port))
      .catch(() => {});
  }
}

export function freePort(): Promise<number> {
  return getPort({ host: "127.0.0.1" });
}
