import { createContext, Script } from "node:vm";
import { applyCheck, type CheckDefinition, type CheckOutcome } from "@spanreel/replay/checks/check";
import type { StoredCheck } from "@spanreel/store/checks/checks";
import { type Finding, messageOf, type Run } from "@spanreel/trace";

export type Check = Pick<StoredCheck<CheckDefinition>, "name" | "definition">;

/** How long a check may take on one run. */
const TIMEOUT_MS = 200;
/** The processor time that a check starts with, which is also the most that it can save up, and what each run adds. */
const ALLOWANCE = { mostMs: 600, msPerRun: 5 };

export const TOO_SLOW =
  "It takes too long. The likely cause is a pattern with one repeat inside another, such as (a+)+, or one that starts with .*";

// This script is ours, and is only a way to a time limit: nothing else in Node can interrupt a regular expression.
const CALL = new Script("work()");
const context = createContext({ work: null });

/** Applies one check to run after run, and keeps a pattern that backtracks from stalling the process. */
export class Checker {
  readonly #check: Check;
  #leftMs = ALLOWANCE.mostMs;

  constructor(check: Check) {
    this.#check = check;
  }

  /** It has used up its time, and is applied to no more runs. */
  get isSpent(): boolean {
    return this.#leftMs <= 0;
  }

  apply(run: Run, findings: Finding[]): CheckOutcome {
    if (this.isSpent) return this.#broken(TOO_SLOW);
    const { name, definition } = this.#check;
    const { result, usedMs } = inTime(() => {
      try {
        return applyCheck(name, definition, run, findings);
      } catch (error) {
        return this.#broken(messageOf(error));
      }
    });
    this.#leftMs = Math.min(ALLOWANCE.mostMs, this.#leftMs + ALLOWANCE.msPerRun) - usedMs;
    return result ?? this.#broken(TOO_SLOW);
  }

  #broken(reason: string): CheckOutcome {
    const { name: kind, definition } = this.#check;
    return { verdict: "cannot-tell", cannotTell: { mode: definition.mode, kind, reason, broken: true } };
  }
}

/** Gives no result if the work ran out of time. On a busy machine it may hardly have had a turn, and then gets another. */
function inTime<Result>(work: () => Result, triesLeft = 2): { result?: Result; usedMs: number } {
  const [startedAt, before] = [performance.now(), process.cpuUsage()];
  // The clock also counts other programs' turns, and the processor's time counts our other threads.
  const usedMs = (): number => Math.min(performance.now() - startedAt, process.cpuUsage(before).user / 1000);
  context.work = work;
  try {
    return { result: CALL.runInContext(context, { timeout: TIMEOUT_MS }), usedMs: usedMs() };
  } catch {
    return triesLeft > 0 && usedMs() < TIMEOUT_MS / 2 ? inTime(work, triesLeft - 1) : { usedMs: TIMEOUT_MS };
  } finally {
    context.work = null;
  }
}
