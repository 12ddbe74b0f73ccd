import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { packageRoot } from "@spanreel/store/package-root";
import { UserError } from "@spanreel/trace";
import type { Logger } from "pino";
import type { ServerConfig } from "../config.ts";

export interface BackgroundWorker {
  wake(): void;
  stop(): Promise<void>;
}

const RESTART_MS = 1000;
const STOP_MS = 15_000;

/** Runs the analysis and the other background jobs on a thread of their own, and starts it again if it dies. */
export async function startWorker(config: ServerConfig, log: Logger): Promise<BackgroundWorker> {
  let stopping = false;
  const spawn = (): Worker =>
    new Worker(join(packageRoot(), "dist", "worker.js"), {
      workerData: config,
      resourceLimits: { maxYoungGenerationSizeMb: 48 },
    });

  function supervise(): void {
    worker.on("error", (error) => log.error({ err: error }, "The analysis worker died"));
    worker.once("exit", () => setTimeout(restart, RESTART_MS).unref());
  }
  function restart(): void {
    if (stopping) return;
    worker = spawn();
    supervise();
  }

  let worker = spawn();
  const [refusal] = await once(worker, "message");
  if (refusal) throw new UserError(refusal);
  supervise();
  return {
    wake: () => worker.postMessage("wake"),
    async stop(): Promise<void> {
      stopping = true;
      worker.postMessage("stop");
      if (worker.threadId >= 0)
        await once(worker, "exit", { signal: AbortSignal.timeout(STOP_MS) }).catch(() => worker.terminate());
    },
  };
}
