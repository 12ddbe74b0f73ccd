import { type Call, stepsOf } from "../../facts/calls/call.ts";
import { isGesture } from "../../facts/calls/effect.ts";
import { pollingBudgetOf } from "../../facts/calls/polling.ts";
import { isReworded } from "../../facts/calls/rewording.ts";
import { defineRule } from "../../rule.ts";
import { listOf, showCall } from "../../wording.ts";

const PERIODS = [2, 3, 4, 5];

export const oscillation = defineRule({
  mode: "loop",
  kind: "oscillation",
  title: "Oscillation",
  description: "A cycle of two to five calls went round with nothing new to show for it.",
  fix: "Check whether these tools' results send the model to each other, and give it a way to give up.",
  *check(facts) {
    const { calls, settings } = facts;
    for (const period of PERIODS) {
      for (const stretch of periodicStretches(calls, period)) {
        const cycle = stretch.slice(0, period);
        const [first] = cycle;
        const times = Math.floor(stretch.length / period);
        if (!first || cycle.every((call) => isEcho(call, first))) continue;
        // After a compaction the agent has forgotten what it read, and may well read it once more.
        const excused = Number(stretch.at(-1)?.compactions !== first.compactions);
        if (times - excused < settings.threshold("cycles", first.name) + Number(cycle.some(isGesture)))
          continue;
        if (cycle.some((call) => times <= (pollingBudgetOf(call, facts) ?? 0))) continue;

        const steps = stepsOf(stretch);
        yield {
          message: `The agent went round ${listOf(
            cycle.map(({ step }) => showCall(step)),
            { most: 5 },
          )} ${times} times, with nothing new to show for it.`,
          steps,
          wasted: steps.slice(period),
          tool: first.name,
          confidence: times > 2 && first.result !== null ? "high" : "medium",
          evidence: { type: "cycle", period, times },
        };
      }
    }
  },
});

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
  if (a.name !== b.name || a.turnAt !== b.turnAt || a.gist() !== b.gist()) return false;
  if (a.step.arguments === null) return a.result !== null && a.doing === "read";
  // A write with other arguments is other work, however alike they look.
  return a.key === b.key || (a.doing === "read" && a.result !== null && isReworded(a.step, b.step));
}
