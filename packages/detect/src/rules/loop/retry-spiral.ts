import { type Call, hasChanged, stepsOf, subjectOf, tryOf } from "../../facts/calls/call.ts";
import { isGivenLookup, isListedLookup } from "../../facts/calls/given.ts";
import { defineRule } from "../../rule.ts";
import { clip, showResult } from "../../wording.ts";

export const retrySpiral = defineRule({
  mode: "loop",
  kind: "retry-spiral",
  title: "Retry spiral",
  description: "A tool kept failing while its arguments were shuffled.",
  fix: "Make the errors say what would work, or that nothing will.",
  *check({ calls, settings, run }) {
    for (const { failures, before } of failureStreaks(calls)) {
      const last = failures.at(-1);
      // Calls made side by side are one try: none of them could learn from another.
      const tries = new Set(failures.map(tryOf)).size;
      if (!last || tries < settings.threshold("retries", last.name)) continue;
      const variants = new Set(failures.map(({ key }) => key)).size;
      if (variants < 2) continue;
      const listing = before?.failed ? "" : (before?.result ?? "");
      const isOnList = (call: Call): boolean => isGivenLookup(call, run) || isListedLookup(call, listing);
      if (variants === failures.length && failures.every(isOnList)) continue;

      const steps = stepsOf(failures);
      yield {
        message: `${clip(last.name)} failed ${failures.length} times in a row with ${variants} different sets of arguments, last with ${showResult(last.result ?? "")}.`,
        steps,
        wasted: steps.slice(1),
        tool: last.name,
        fix: `Make the errors of ${clip(last.name)} say what would work, or that nothing will.`,
      };
    }
  },
});

interface Streak {
  failures: Call[];
  /** The call that came just before the first of them. */
  before: Call | undefined;
}

/** The failures of a tool, or of one program in a shell, until it works, something is changed or the user speaks. */
function failureStreaks(calls: readonly Call[]): Streak[] {
  const streaks: Streak[] = [];
  const open = new Map<string, Call[]>();
  calls.forEach((call, position) => {
    const before = calls[position - 1];
    if (call.turnAt !== before?.turnAt || hasChanged(call)) open.clear();
    const streak = open.get(call.name);
    if (!call.failed) open.delete(call.name);
    else if (streak?.[0] && subjectOf(streak[0]) === subjectOf(call)) streak.push(call);
    else {
      const begun = [call];
      open.set(call.name, begun);
      streaks.push({ failures: begun, before });
    }
  });
  return streaks;
}
