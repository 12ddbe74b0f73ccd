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

/** A report wakes the server, which is dear beside a small trace's analysis, so small traces share one. */
const GROUP = { traces: 10, bytes: 256 * 1024 };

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

async function start({ config, lane }: WorkerSetup): Promise<void> {
  const log = createLog(config);
  const pool = connect(config.DATABASE_URL ?? "", { size: 3 });
  const judgeNext =
    config.SPANREEL_JUDGE && lane === "ordinary"
      ? (await import("../jobs/judge.ts")).judging(pool, config, log)
      : null;
  const judge = judgeNext && new Job("judge", 2000, log, judgeNext);

  /** The server is told of each group, so that it knows where this process was if it dies or sticks. */
  function analyseAll(traces: Claimed[], givenUp: string | null): Prepared[] {
    try {
      return groupsOf(traces).flatMap((group) => {
        report({ type: "analysing", traceIds: group.map(({ id }) => id) });
        return group.map((trace) =>
          prepare(trace, givenUp ? setAside(trace, givenUp, log) : analyse(trace, config, log)),
        );
      });
    } finally {
      report({ type: "analysing", traceIds: null });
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
