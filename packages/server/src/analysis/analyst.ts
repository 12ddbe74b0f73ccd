import {
  type Lane,
  LEASE_SECONDS,
  renewLease,
  returnLease,
  takeLease,
} from "@spanreel/store/analysis/leases";
import type { Pool } from "@spanreel/store/database";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { ServerConfig } from "../config.ts";
import { Job } from "../jobs/job.ts";
import { WorkerProcess } from "./worker-process.ts";

const LANES = {
  // With three leases in hand, the process analyses one batch while Postgres reads the next and saves the last.
  ordinary: { leases: 3, restMs: 250, idleMs: Infinity },
  // Its process is seldom needed, and may have grown large.
  alone: { leases: 1, restMs: 500, idleMs: 30_000 },
};

/** Works off one lane of the queue: it takes leases, keeps them alive, and has a process do their analysis. */
export class Analyst {
  readonly #lane: Lane;
  readonly #pool: Pool;
  readonly #config: ServerConfig;
  readonly #log: Logger;
  /** Its jobs would otherwise all go for the same traces. */
  readonly #inTurn = pLimit(1);
  #jobs: Job[] = [];
  #worker: WorkerProcess | undefined;
  #lastWork = 0;
  #stopped = false;

  constructor(lane: Lane, pool: Pool, config: ServerConfig, log: Logger) {
    this.#lane = lane;
    this.#pool = pool;
    this.#config = config;
    this.#log = log;
  }

  /** Throws if the process refuses the configuration. */
  async start(): Promise<void> {
    if (this.#lane === "ordinary") await this.#running();
    const { leases, restMs } = LANES[this.#lane];
    this.#jobs = Array.from(
      { length: leases },
      () => new Job("analysis", restMs, this.#log, () => this.#next()),
    );
  }

  wake(): void {
    for (const job of this.#jobs) job.wake();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#jobs.map((job) => job.stop()), this.#worker?.stop()]);
  }

  async #running(): Promise<WorkerProcess> {
    if (this.#stopped) throw new Error("the server stopped");
    if (!this.#worker || this.#worker.hasEnded)
      this.#worker = new WorkerProcess({ config: this.#config, lane: this.#lane });
    const worker = this.#worker;
    await worker.ready;
    return worker;
  }

  async #next(): Promise<boolean> {
    const lease = await this.#inTurn(() => takeLease(this.#pool, this.#lane));
    if (!lease) {
      if (this.#stopped) return false;
      // The judge works in the ordinary lane's process, which so has to run even while no trace is due.
      await (Date.now() - this.#lastWork > LANES[this.#lane].idleMs ? this.#worker?.stop() : this.#running());
      return false;
    }
    // If another server was quicker, there may well be more.
    if (lease.ids.length === 0) return true;

    const renewing = setInterval(
      () => renewLease(this.#pool, lease).catch(() => {}),
      (LEASE_SECONDS * 1000) / 4,
    );
    const failure = await this.#running()
      .then(
        (worker) => worker.work(lease),
        (error: Error) => ({ reason: error.message, blamed: [] }),
      )
      .finally(() => clearInterval(renewing));
    this.#lastWork = Date.now();
    if (!failure) return true;

    const { reason, blamed } = failure;
    await returnLease(this.#pool, lease, blamed, reason);
    const traces = blamed.filter((id) => lease.ids.includes(id));
    if (traces.length > 0) this.#log.warn({ project: lease.project, traces, reason }, "An analysis failed");
    return traces.length > 0;
  }
}
