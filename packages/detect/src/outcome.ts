import type { Outcome } from "@spanreel/trace";
import type { Activity } from "./facts/activity.ts";
import { accountOf } from "./facts/answer/account.ts";

/** How the run ended for its user. Undefined while it is going, and where the trace holds no answer to tell by. */
export function outcomeOfRun({ run, replies }: Activity): Outcome | undefined {
  if (run.status === "running") return undefined;
  if (run.stopReason === "gave-up") return "gave-up";
  if (run.status !== "ok") return "unfinished";
  if (run.answer === null) return undefined;
  return accountOf(replies.at(-1)?.text ?? "")?.givesUp ? "gave-up" : "answered";
}
