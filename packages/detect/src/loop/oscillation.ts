import type { Attempt } from "@spanreel/trace";
import { distance } from "fastest-levenshtein";
import type { Activity, Call } from "../activity.ts";
import type { Report } from "../detector.ts";
import { leavesOf, targetsOf } from "../infer/values.ts";
import { memoByObject } from "../memo.ts";
import { listOf, showCall } from "../wording.ts";
import { pollingBudgetOf } from "./polling.ts";

const PERIODS = [2, 3, 4, 5];

export function* oscillation(activity: Activity): Iterable<Report> {
  const { calls, settings } = activity;
  for (const period of PERIODS) {
    for (const stretch of periodicStretches(calls, period)) {
      const cycle = stretch.slice(0, period);
      const [first] = cycle;
      const times = Math.floor(stretch.length / period);
      if (!first || cycle.every((call) => isEcho(call, first))) continue;
      if (times < settings.threshold("cycles", first.name)) continue;
      if (cycle.some((call) => times <= (pollingBudgetOf(call, activity) ?? 0))) continue;

      const steps = stretch.map(({ index }) => index);
      yield {
        message: `The agent went round ${listOf(
          cycle.map(({ step }) => showCall(step)),
          { most: 5 },
        )} ${times} times, with nothing new to show for it.`,
        steps,
        wasted: steps.slice(period),
        tool: first.name,
        confidence: times > 2 && first.result !== null ? "high" : "medium",
        fix: "Check whether these tools' results send the model to each other, and give it a way to give up.",
        evidence: { type: "cycle", period, times },
      };
    }
  }
}

/** The stretches, of two rounds or more, in which each call echoes the one a period before it. */
function* periodicStretches(calls: readonly Call[], period: number): Iterable<Call[]> {
  let echoes = 0;
  for (let at = period; at <= calls.length; at++) {
    const [call, earlier] = [calls[at], calls[at - period]];
    if (call && earlier && isEcho(call, earlier)) echoes++;
    else {
      if (echoes >= period) yield calls.slice(at - echoes - period, at);
      echoes = 0;
    }
  }
}

function isEcho(a: Call, b: Call): boolean {
  if (a.name !== b.name || a.turnAt !== b.turnAt || a.gist !== b.gist) return false;
  if (a.step.arguments === null) return a.result !== null && a.doing === "read";
  // A write with other arguments is other work, however alike they look.
  return a.key === b.key || (a.doing === "read" && a.result !== null && isReworded(a.step, b.step));
}

function isReworded(a: Attempt, b: Attempt): boolean {
  const [x, y] = [wordingOf(a), wordingOf(b)];
  if (x.exact !== y.exact) return false;
  const shared = x.words.filter((word) => y.words.includes(word)).length;
  const [textX, textY] = [x.words.join(" "), y.words.join(" ")];
  return (
    shared * 3 >= Math.max(x.words.length, y.words.length) * 2 || distance(textX, textY) * 8 <= textX.length
  );
}

/** Numbers and ids name other things when they differ at all; words may be put another way. */
const wordingOf = memoByObject(({ arguments: args }: Attempt) => {
  const text = leavesOf(args).join(" ").slice(0, 400).toLowerCase();
  const ids = targetsOf(args).map((target) => target.replace(/^\.\/|\/$/g, ""));
  return {
    exact: [...ids, ...(text.match(/\d+/g) ?? [])].join(" "),
    words: text
      .split(/\P{L}+/u)
      .filter(Boolean)
      .sort(),
  };
});
