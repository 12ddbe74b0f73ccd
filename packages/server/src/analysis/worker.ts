// The analysis runs in a process of its own, since a thread that runs out of memory can take the server with it.
import type { Claimed } from "@spanreel/store/analysis/analysis";
import type { Lease } from "@spanreel/store/analysis/leases";
import { type Prepared, prepare } from "@spanreel/store/analysis/prepare";
import { readLeased } from "@spanreel/store/analysis/read-leased";
import { saveAnalyses } from "@spanreel/store/analysis/save";
import { connect, isUnavailable } from "@spanreel/store/database";
import { messageOf } from "@spanreel/trace";
import { Job } from "../jobs/job.ts";
import { createLog } from "../log.ts";
import { analyse, setAside } from "./analyse.ts";
import type { Order, Report, WorkerSetup } from "./worker-process.ts";

function report(message: Report): void {
  process.send?.(message, undefined, {}, () => {});
}

async function start({ config, lane }: WorkerSetup): Promise<void> {
  const log = createLog(config);
  const pool = connect(config.DATABASE_URL ?? "", { size: 3 });
  const judgeNext =
    config.SPANREEL_JUDGE && lane === "ordinary"
      ? (await import("../jobs/judge.ts")).judging(pool, config, log)
      : null;
  const judge = judgeNext && new Job("judge", 2000, log, judgeNext);

  /** The server is told of each trace, so that it knows which one this process was on if it dies or sticks. */
  function analyseAll(traces: Claimed[], givenUp: string | null): Prepared[] {
    try {
      return traces.map((trace) => {
        report({ type: "analysing", traceId: trace.id });
        return prepare(trace, givenUp ? setAside(trace, givenUp, log) : analyse(trace, config, log));
      });
    } finally {
      report({ type: "analysing", traceId: null });
    }
  }

  async function work(lease: Lease): Promise<void> {
    await saveAnalyses(pool, lease, analyseAll(await readLeased(pool, lease), lease.givenUp));
  }

  process.on("message", async (order: Order) => {
    if (order === "stop") {
      await judge?.stop();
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

// A Ctrl-C reaches the whole group of processes, and it is for the server to say when this one stops.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());
process.once("message", async (setup: WorkerSetup) => {
  report({ type: "ready", refusal: await start(setup).then(() => null, messageOf) });
});
