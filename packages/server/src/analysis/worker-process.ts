import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import type { Lane, Lease } from "@spanreel/store/analysis/leases";
import { packageRoot } from "@spanreel/store/package-root";
import { UserError } from "@spanreel/trace";
import type { ServerConfig } from "../config.ts";

export interface WorkerSetup {
  config: ServerConfig;
  lane: Lane;
}

export interface Failure {
  reason: string;
  /** The traces that may have caused it. */
  blamed: string[];
}

export type Order = Lease | "stop";
export type Report =
  | { type: "ready"; refusal: string | null }
  | { type: "analysing"; traceIds: string[] | null }
  | { type: "done"; holder: string; failure: Failure | null };

/** How long a trace, or a few small ones, may take. An ordinary one that passes it is then tried alone. */
const TRACE_SECONDS: Record<Lane, number> = { ordinary: 3, alone: 120 };
/** How long a lease's work may take in all, reading and saving included. */
const LEASE_WORK_SECONDS: Record<Lane, number> = { ordinary: 45, alone: 300 };
const STOP_MS = 15_000;

/** The server's side of one process of `worker.ts`. It ends a process that is stuck, and knows which trace to blame. */
export class WorkerProcess {
  readonly ready: Promise<void>;
  readonly #child: ChildProcess;
  readonly #lane: Lane;
  readonly #exited: Promise<void>;
  readonly #inHand = new Map<string, { lease: Lease; settle(failure: Failure | null): void }>();
  #analysing: string[] | null = null;
  #stuck: NodeJS.Timeout | undefined;
  #endedFor: string | undefined;
  #hasEnded = false;

  constructor(setup: WorkerSetup) {
    this.#lane = setup.lane;
    this.#child = fork(join(packageRoot(), "dist", "worker.js"), {
      serialization: "advanced",
      // Linux shares the CPU out among sessions, and each of Postgres's processes has its own.
      detached: process.platform === "linux",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#child.on("message", (report: Report) => this.#hear(report));
    this.#exited = new Promise<unknown>((ended) =>
      this.#child.on("close", (code, signal) => ended(signal ?? code)).on("error", ended),
    ).then((cause) => this.#failAll(cause));
    this.ready = new Promise((resolve, reject) => {
      this.#child.once("message", (report: Report) =>
        report.type === "ready" && report.refusal ? reject(new UserError(report.refusal)) : resolve(),
      );
      void this.#exited.then(() =>
        reject(new UserError("The process that analyses traces could not start.")),
      );
    });
    this.#send(setup);
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Analyses and saves a lease's traces. Gives null if it did. */
  async work(lease: Lease): Promise<Failure | null> {
    if (this.#hasEnded) return { reason: "its process had ended", blamed: [] };
    const overdue = this.#endAfter(LEASE_WORK_SECONDS[this.#lane]);
    const failure = await new Promise<Failure | null>((settle) => {
      this.#inHand.set(lease.holder, { lease, settle });
      this.#send(lease);
    });
    clearTimeout(overdue);
    this.#inHand.delete(lease.holder);
    return failure;
  }

  /** Work that is still in hand is dropped, and counts against no trace. */
  async stop(): Promise<void> {
    for (const { settle } of this.#inHand.values()) settle({ reason: "the server stopped", blamed: [] });
    this.#send("stop");
    const overdue = this.#endAfter(this.#analysing ? 0 : STOP_MS / 1000);
    await this.#exited;
    clearTimeout(overdue);
  }

  #hear(report: Report): void {
    if (report.type === "done") this.#inHand.get(report.holder)?.settle(report.failure);
    if (report.type !== "analysing") return;
    clearTimeout(this.#stuck);
    this.#analysing = report.traceIds;
    if (report.traceIds) this.#stuck = this.#endAfter(TRACE_SECONDS[this.#lane]);
  }

  #endAfter(seconds: number): NodeJS.Timeout {
    return setTimeout(() => {
      this.#endedFor = `it took over ${seconds} seconds`;
      this.#child.kill("SIGKILL");
    }, seconds * 1000);
  }

  #failAll(cause: unknown): void {
    this.#hasEnded = true;
    clearTimeout(this.#stuck);
    // Node aborts when its heap is full, and the system kills a process when the machine's memory is.
    const isMemory = cause === "SIGABRT" || cause === "SIGKILL" || cause === "SIGTRAP";
    const reason =
      this.#endedFor ??
      `its process ended with ${cause}${isMemory ? ", most likely for lack of memory" : ""}`;
    for (const { lease, settle } of this.#inHand.values())
      settle({ reason, blamed: this.#analysing ?? lease.ids });
  }

  #send(message: WorkerSetup | Order): void {
    // If the process has gone, its `close` says so.
    this.#child.send(message, () => {});
  }
}
