import { type Call, isShell, stepsOf } from "../../facts/calls/call.ts";
import { isWaiting, pollingBudgetOf } from "../../facts/calls/polling.ts";
import { defineRule, type Observation } from "../../rule.ts";
import { clip, showCall, showResult } from "../../wording.ts";

/** Shorter calls, such as `move("left")`, are often made again in the course of good work. */
const SHORTEST_EDIT = 120;
const LONGEST_RECEIPT = 20;

/** The calls of one key that gave one result, with nothing changed in between. */
interface Streak {
  calls: [Call, ...Call[]];
  /** The most of them that came with nothing learnt in between either, and how many have now. */
  longestIdle: number;
  idle: number;
  /** The counts of changes and of news when it was last extended. */
  changes: number;
  news: number;
  /** The result then changed by itself, so these calls were a wait for it. */
  paidOff?: boolean;
}

export const repeat = defineRule({
  mode: "loop",
  kind: "repeat",
  title: "Repeated call",
  description: "The same call was made again and again, with nothing new to show for it.",
  fix: "Make the result say what to do next, and stop the run when a call repeats.",
  *check(facts) {
    const { calls, settings } = facts;
    const unrecorded = calls.filter(
      ({ step }) => step.arguments === null && step.type === "tool" && step.result === null,
    );
    if (unrecorded.length >= settings.threshold("repeats")) {
      yield { cannotTell: "The trace does not record the arguments or the results of its tool calls." };
    }
    for (const { calls: same, longestIdle, paidOff } of streaksOf(calls)) {
      if (same.length < 2) continue;
      const repeats = settings.threshold("repeats", same[0].name);
      // Going back to one thing between discoveries is how people work too, up to a point.
      if (longestIdle < repeats && same.length < repeats * 2) continue;
      if (longestIdle === 1 && isReceipt(same[0])) continue;
      const budget = pollingBudgetOf(same[0], facts, paidOff);
      if (budget === null || same.length > budget) yield describe(same, budget);
    }
  },
});

function streaksOf(calls: readonly Call[]): Streak[] {
  const streaks: Streak[] = [];
  const open = new Map<string, Streak>();
  let [changes, news] = [0, 0];
  calls.forEach((call, position) => {
    if (call.step.arguments === null && call.result === null) return;
    const previous = calls[position - 1];
    if (call.turnAt !== previous?.turnAt) open.clear();
    const earlier = open.get(call.key);
    // An agent that has got further since may read again what a compaction made it forget.
    const isForgotten = earlier?.calls.at(-1)?.compactions !== call.compactions && earlier?.news !== news;
    const streak = isForgotten ? undefined : earlier;
    const isSame =
      streak &&
      (streak.calls.at(-1)?.gist() === call.gist() || isDuplicate(call, previous) || isRedone(call));
    if (streak && isSame && (streak.changes === changes || isRedone(call))) {
      streak.calls.push(call);
      streak.idle = streak.news === news || isRedone(call) ? streak.idle + 1 : 1;
      streak.longestIdle = Math.max(streak.longestIdle, streak.idle);
      streak.news = news;
      return;
    }
    if (streak?.changes === changes && !isSame && !call.failed) streak.paidOff = true;
    if (!isSame && !call.failed && call.doing !== "note") {
      news++;
      if (call.doing !== "read") changes++;
    }
    const begun: Streak = { calls: [call], longestIdle: 1, idle: 1, changes, news };
    open.set(call.key, begun);
    streaks.push(begun);
  });
  return streaks;
}

/** "Store it" and "acknowledge it" act on whatever was fetched last, so after news they are new work. */
function isReceipt({ doing, failed, result }: Call): boolean {
  return doing !== "read" && !failed && result !== null && result !== "" && result.length <= LONGEST_RECEIPT;
}

/**
 * An edit that has to be made again, word for word, did not help, whatever came in between. In a shell it is as
 * often a way to switch a fix off and on again, in order to test it.
 */
function isRedone(call: Call): boolean {
  return call.doing === "change" && !call.failed && call.key.length > SHORTEST_EDIT && !isShell(call);
}

/** Making or sending the same thing again gives a new id each time, which is no progress. */
function isDuplicate(call: Call, previous: Call | undefined): boolean {
  return (
    call.key === previous?.key &&
    (call.doing === "create" || call.doing === "send") &&
    !call.failed &&
    !previous.failed &&
    !isWaiting(previous)
  );
}

function describe(calls: [Call, ...Call[]], budget: number | null): Observation {
  const [first] = calls;
  const isConstant = first.result !== null && calls.every(({ gist }) => gist() === first.gist());
  const outcome = isConstant
    ? ` and ${first.failed ? "failed with" : "returned"} ${showResult(first.result ?? "")} each time`
    : "";
  const steps = stepsOf(calls);
  return {
    message: `${showCall(first.step)} was called ${calls.length} times${outcome}${budget ? `, past its polling budget of ${budget}` : ""}.`,
    steps,
    wasted: steps.slice(1),
    tool: first.name,
    confidence: isConstant ? "high" : "medium",
    fix: budget
      ? `Give ${clip(first.name)} a way to wait, or tell the model when to stop waiting.`
      : `Make the result of ${clip(first.name)} say what to do next, and stop the run when a call repeats.`,
    evidence: { type: "cycle", period: 1, times: calls.length },
  };
}
