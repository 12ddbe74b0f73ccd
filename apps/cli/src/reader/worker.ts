import { parentPort, workerData } from "node:worker_threads";
import type { Run } from "@spanreel/trace";
import { readRuns } from "@spanreel/trace/files";
import { Wrapper } from "./parcel.ts";
import type { Job, Report } from "./read-in-thread.ts";

/** How far the reading may get ahead, which bounds its memory. */
const MOST_WAITING = 32;
/** A report weighs 1, and a run 1 more for each so many characters that its tools returned. */
const RESULT_WEIGHT = 2 ** 17;

const { paths, prices, waiting }: Job = workerData;

function send(report: Report, weight = 1): void {
  parentPort?.postMessage({ report, weight });
  Atomics.add(waiting, 0, weight);
  for (let now = Atomics.load(waiting, 0); now >= MOST_WAITING; now = Atomics.load(waiting, 0))
    Atomics.wait(waiting, 0, now);
}

function weightOf({ steps }: Run): number {
  const size = steps.reduce((sum, step) => sum + ((step.type === "tool" && step.result?.length) || 0), 0);
  return 1 + Math.floor(size / RESULT_WEIGHT);
}

const wrapper = new Wrapper();
const runs = readRuns(paths, {
  prices,
  onProgress: (done, total) => send({ type: "progress", done, total }),
  onProblem: (message) => send({ type: "problem", message }),
  onSkipped: (name) => send({ type: "skipped", name }),
});
for await (const run of runs) send({ type: "run", parcel: wrapper.wrap(run) }, weightOf(run));
