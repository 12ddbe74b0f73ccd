import { on } from "node:events";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import type { PriceOverrides, Run } from "@spanreel/trace";
import type { ReadRunsOptions } from "@spanreel/trace/files";
import { type Parcel, Unwrapper } from "./parcel.ts";

export interface Job {
  paths: readonly string[];
  prices: PriceOverrides | undefined;
  /** One number, which both threads see: the weight of the reports that were sent and not yet taken. */
  waiting: Int32Array;
}

export type Report =
  | { type: "run"; parcel: Parcel }
  | { type: "problem"; message: string }
  | { type: "skipped"; name: string }
  | { type: "progress"; done: number; total: number };

/** As `readRuns`, on a second core: reading a run takes nearly as long as checking it. It starts at once. */
export function readRunsInThread(paths: readonly string[], options: ReadRunsOptions): AsyncGenerator<Run> {
  const job: Job = { paths, prices: options.prices, waiting: new Int32Array(new SharedArrayBuffer(4)) };
  // Left to itself, V8 lets each thread's heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=20");
  const worker = new Worker(new URL("./read-worker.js", import.meta.url), {
    workerData: job,
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
    stdin: paths.includes("-"),
  });
  if (worker.stdin) process.stdin.pipe(worker.stdin);
  const reports = on(worker, "message", { close: ["exit"] }) as AsyncIterable<
    [{ report: Report; weight: number }]
  >;

  async function* runs(): AsyncGenerator<Run> {
    const unwrapper = new Unwrapper();
    try {
      for await (const [{ report, weight }] of reports) {
        Atomics.sub(job.waiting, 0, weight);
        Atomics.notify(job.waiting, 0);
        if (report.type === "run") yield unwrapper.unwrap(report.parcel);
        else if (report.type === "problem") options.onProblem(report.message);
        else if (report.type === "skipped") options.onSkipped?.(report.name);
        else options.onProgress?.(report.done, report.total);
      }
    } finally {
      await worker.terminate();
    }
  }
  return runs();
}
