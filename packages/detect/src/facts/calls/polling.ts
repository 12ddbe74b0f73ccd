import type { Activity } from "../activity.ts";
import { requestOf } from "../asked/request.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import type { Call } from "./call.ts";
import { isWrite } from "./operation.ts";

const WAITS = /^(?:poll|wait|sleep|status|heartbeat)$/;

/** How many identical calls a tool is allowed, if it is being polled: as declared, set, named, asked for or seen. */
export function pollingBudgetOf(call: Call, { settings, run }: Activity, paidOff = false): number | null {
  const set = settings.ofTool(call.name).findLast(({ thresholds }) => thresholds?.pollingBudget);
  const budget = set?.thresholds?.pollingBudget ?? call.definition?.pollingBudget;
  if (budget !== undefined) return budget;
  if (isWrite(call) || call.doing === "note" || call.step.type === "guard") return null;

  const turn = run.steps[call.turnAt];
  const request = turn?.type === "user" && turn.text.length < 1000 ? requestOf(turn.text) : null;
  const wasAsked = request?.lexicon.says("polling", request.text);
  const isNamed = wordsOfName(call.name).some((word) => WAITS.test(word));
  const looksPolled = call.doing === "read" && !call.failed && (isNamed || paidOff);
  return wasAsked || looksPolled ? settings.threshold("pollingBudget") : null;
}
