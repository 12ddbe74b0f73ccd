import { setTimeout } from "node:timers/promises";
import { messageOf } from "@spanreel/trace";
import type { Logger } from "pino";

const AFTER_FAILURE_MS = 1000;

/** Work that is done over and over: at once while it finds something to do, and otherwise after a rest. */
export class Job {
  readonly #running: Promise<void>;
  #rest = new AbortController();
  #stopped = false;

  constructor(name: string, restMs: number, log: Logger, work: () => Promise<unknown>) {
    this.#running = this.#run(name, restMs, log, work);
  }

  wake(): void {
    this.#rest.abort(null);
  }

  /** Lets the piece of work in hand finish. */
  stop(): Promise<void> {
    this.#stopped = true;
    this.wake();
    return this.#running;
  }

  async #run(job: string, restMs: number, log: Logger, work: () => Promise<unknown>): Promise<void> {
    let failing = false;
    while (!this.#stopped) {
      this.#rest = new AbortController();
      try {
        const foundWork = await work();
        if (failing) log.info({ job }, "A background job works again");
        failing = false;
        if (!foundWork) await setTimeout(restMs, null, { signal: this.#rest.signal }).catch(() => {});
      } catch (error) {
        if (!failing)
          log.warn({ job, reason: messageOf(error) }, "A background job failed, and will be tried again");
        failing = true;
        await setTimeout(AFTER_FAILURE_MS);
      }
    }
  }
}
