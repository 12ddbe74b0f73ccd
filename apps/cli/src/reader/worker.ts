import { parentPort, workerData } from "node:worker_threads";
import { readRuns } from "@spanreel/trace/files";
import { Wrapper } from "./parcel.ts";
import type { Job, Report } from "./read-in-thread.ts";

/** How far the reading may get ahead, which bounds its memory. */
const MOST_WAITING = 32;

const { paths, prices, waiting }: Job = workerData;

function send(report: Report): void {
  parentPort?.postMessage(report);
  Atomics.add(waiting, 0, 1);
  while (Atomics.load(waiting, 0) === MOST_WAITING) Atomics.wait(waiting, 0, MOST_WAITING);
}

const wrapper = new Wrapper();
const runs = readRuns(paths, {
  prices,
  onProgress: (done, total) => send({ type: "progress", done, total }),
  onProblem: (message) => send({ type: "problem", message }),
  onSkipped: (name) => send({ type: "skipped", name }),
});
for await (const run of runs) send({ type: "run", parcel: wrapper.wrap(run) });
