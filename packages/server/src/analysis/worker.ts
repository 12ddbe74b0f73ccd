// The analysis runs in a process of its own, since a thread that runs out of memory can take the server with it.
import { setImmediate } from "node:timers/promises";
import type { Claimed } from "@spanreel/store/analysis/analysis";
import type { Lease } from "@spanreel/store/analysis/leases";
import { type Prepared, prepare } from "@spanreel/store/analysis/prepare";
import { readLeased } from "@spanreel/store/analysis/read-leased";
import { saveAnalyses } from "@spanreel/store/analysis/save";
import { connect, isUnavailable, type Pool } from "@spanreel/store/database";
import { messageOf } from "@spanreel/trace";
import pLimit from "p-limit";
import type { Logger } from "pino";
import { ProjectChecks } from "../checks/project-checks.ts";
import type { ServerConfig } from "../config.ts";
import { Job } from "../jobs/job.ts";
import { createLog } from "../log.ts";
import { analyse, setAside } from "./analyse.ts";
import { tuneEngine } from "./tune-engine.ts";
import type { Order, Report, WorkerSetup } from "./worker-process.ts";

function report(message: Report): void {
  process.send?.(message, undefined, {}, () => {});
}

/** A report wakes the server, which is dear beside a small trace's analysis, so small traces share one. */
const GROUP = { traces: 25, bytes: 256 * 1024 };

/** How many traces are analysed before the thread looks up, which costs a call to the system. */
const TRACES_A_TURN = 4;

function groupsOf(traces: Claimed[]): Claimed[][] {
  const groups: Claimed[][] = [];
  let bytes = 0;
  for (const trace of traces) {
    const last = groups.at(-1);
    bytes += trace.bytes;
    if (last && last.length < GROUP.traces && bytes <= GROUP.bytes) last.push(trace);
    else {
      groups.push([trace]);
      bytes = trace.bytes;
    }
  }
  return groups;
}

/** Loaded only here, since the models' clients are large. */
async function startJudges(pool: Pool, config: ServerConfig, log: Logger): Promise<Job[]> {
  const { judging } = await import("../jobs/judge.ts");
  const { judgeNextRubric } = await import("../checks/judge-rubrics.ts");
  return [
    new Job("judge", 2000, log, judging(pool, config, log)),
    new Job("rubrics", 2000, log, () => judgeNextRubric(pool, config)),
  ];
}

async function start({ config, lane }: WorkerSetup): Promise<void> {
  const log = createLog(config);
  const pool = connect(config.DATABASE_URL ?? "", { size: 4 });
  const inTurn = pLimit(1);
  const judges = config.SPANREEL_JUDGE && lane === "ordinary" ? await startJudges(pool, config, log) : [];

  /** The server is told of each group, so that it knows where this process was if it dies or sticks. */
  async function analyseAll(
    traces: Claimed[],
    checks: ProjectChecks,
    givenUp: string | null,
  ): Promise<Prepared[]> {
    const prepared: Prepared[] = [];
    try {
      for (const group of groupsOf(traces)) {
        report({ type: "analysing", traceIds: group.map(({ id }) => id) });
        for (const trace of group) {
          prepared.push(
            prepare(trace, givenUp ? setAside(trace, givenUp, log) : analyse(trace, checks, config, log)),
          );
          // Meanwhile other batches are read and saved, and each of their statements needs this thread.
          if (prepared.length % TRACES_A_TURN === 0) await setImmediate();
        }
      }
      return prepared;
    } finally {
      report({ type: "analysing", traceIds: null });
    }
  }

  async function work(lease: Lease): Promise<void> {
    const traces = await readLeased(pool, lease);
    // They are read second, so that a check which is saved in between leaves the traces marked.
    const checks = await ProjectChecks.of(pool, lease.project);
    const prepared = await inTurn(() => analyseAll(traces, checks, lease.givenUp));
    await checks.pauseSlowOnes(pool);
    await saveAnalyses(pool, lease, prepared);
  }

  process.on("message", async (order: Order) => {
    if (order === "stop") {
      await Promise.all(judges.map((judge) => judge.stop()));
      await pool.sql.end({ timeout: 5 });
      process.exit();
    }
    const failure = await work(order).then(
      () => null,
      (error) => ({ reason: messageOf(error), blamed: isUnavailable(error) ? [] : order.ids }),
    );
    report({ type: "done", holder: order.holder, failure });
  });
}

tuneEngine();
// A terminal or a service manager may signal all the processes at once, and it is for the server to say when this one stops.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());
process.once("message", async (setup: WorkerSetup) => {
  report({ type: "ready", refusal: await start(setup).then(() => null, messageOf) });
});
