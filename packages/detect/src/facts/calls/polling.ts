import type { Activity } from "../activity.ts";
import { requestOf } from "../asked/request.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import type { Call } from "./call.ts";
import { isGesture } from "./effect.ts";
import { isWrite } from "./operation.ts";

const STILL_RUNNING = /\b(?:process|command|still) (?:is )?running\b/i;
const WAITS = /^(?:poll|wait|sleep|status|heartbeat)$/;

/** It sleeps before it looks, or is told that a process is still running. */
export function isWaiting({ operations, result }: Call): boolean {
  return (
    operations.some(({ program }) => program === "sleep") || STILL_RUNNING.test(result?.slice(0, 200) ?? "")
  );
}

/** Its result is a receipt, and the trace does not show how far the screen moved. */
function isBlindScroll(call: Call): boolean {
  return (
    isGesture(call) && !call.failed && /scroll/i.test(call.key) && (call.result?.length ?? Infinity) < 100
  );
}

/** How many identical calls a tool is allowed, if it is being polled: as declared, set, named, asked for or seen. */
export function pollingBudgetOf(call: Call, { settings, run }: Activity, paidOff = false): number | null {
  const set = settings.ofTool(call.name).findLast(({ thresholds }) => thresholds?.pollingBudget);
  const budget = set?.thresholds?.pollingBudget ?? call.definition?.pollingBudget;
  if (budget !== undefined) return budget;
  if (isBlindScroll(call) || (isWaiting(call) && (paidOff || run.status === "running")))
    return settings.threshold("pollingBudget");
  if (isWrite(call) || call.doing === "note" || call.step.type === "guard") return null;

  const turn = run.steps[call.turnAt];
  const request = turn?.type === "user" && turn.text.length < 1000 ? requestOf(turn.text) : null;
  const wasAsked = request?.lexicon.says("polling", request.text);
  const isNamed = wordsOfName(call.name).some((word) => WAITS.test(word));
  const looksPolled = call.doing === "read" && !call.failed && (isNamed || paidOff);
  return wasAsked || looksPolled ? settings.threshold("pollingBudget") : null;
}
