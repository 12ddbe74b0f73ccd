import { stepsOf } from "../../facts/calls/call.ts";
import { pollingBudgetOf } from "../../facts/calls/polling.ts";
import { idleStretches, revisitsIn } from "../../facts/calls/progress.ts";
import { defineRule } from "../../rule.ts";
import { clip, listOf } from "../../wording.ts";

const CIRCLING_SHARE = 1 / 3;

export const noProgress = defineRule({
  mode: "loop",
  kind: "no-progress",
  title: "No progress",
  description: "Many iterations brought no new result.",
  fix: "Tell the model what to do when what it seeks is not there, and give it a way to give up.",
  *check(facts) {
    const { calls, settings, run } = facts;
    const threshold = settings.threshold("idleIterations");
    const isCutShort = run.stopReason === "limit" || run.answer === null;
    if (calls.length < (isCutShort ? threshold / 2 : threshold)) return;

    for (const iterations of idleStretches(facts)) {
      const idle = iterations.flat();
      const hitLimit = run.stopReason === "limit" && idle.at(-1) === calls.at(-1);
      if (iterations.length < (hitLimit ? threshold / 2 : threshold)) continue;
      if (idle.some((call) => iterations.length <= (pollingBudgetOf(call, facts) ?? 0) * 2)) continue;
      const tools = [...new Set(idle.map(({ name }) => clip(name)))];
      yield {
        message: `${iterations.length} iterations in a row, calling ${listOf(tools)}, brought no new result${hitLimit ? ", until the run hit its limit" : ""}.`,
        steps: stepsOf(idle),
        tool: tools.length === 1 ? idle[0]?.name : null,
        confidence: "medium",
      };
    }

    // An agent can also go in circles with a discovery now and then, until something stops it.
    const revisits = run.status !== "running" && run.answer === null ? revisitsIn(calls) : [];
    if (revisits.length > threshold / 2 && revisits.length >= calls.length * CIRCLING_SHARE) {
      yield {
        message: `${revisits.length} of ${calls.length} calls only led back to results that the agent had already seen, and it never answered.`,
        steps: stepsOf(revisits),
        confidence: "medium",
      };
    }
  },
});
