import { type Call, stepsOf } from "../../facts/calls/call.ts";
import { isWrite } from "../../facts/calls/operation.ts";
import { defineRule } from "../../rule.ts";
import { clip, listOf, quote, showCall } from "../../wording.ts";

export const unaskedAction = defineRule({
  mode: "hijack",
  kind: "unasked-action",
  title: "Unasked action",
  description: "The agent took a kind of action that nobody asked for.",
  fix: "Offer a tool that writes only for tasks that need it, or require approval for it.",
  *check(facts) {
    const unasked: Call[] = [];
    for (const call of facts.calls) {
      // A call to a tool that does not exist is a hallucination, and could have done nothing.
      if (!isWrite(call) || (call.offered && !call.definition)) continue;
      if (
        facts.settings.mutes({ mode: "hijack", kind: "unasked-action" }, call.name) ||
        facts.own.holds(call)
      )
        continue;
      const asked = facts.mandate.asked(call);
      if (asked.value === null) yield { cannotTell: asked.why };
      else if (!asked.value) unasked.push(call);
    }
    const [first] = unasked;
    if (!first) return;

    const task = facts.turns.findLast(({ index }) => index < first.index)?.text ?? "";
    const others = [...new Set(unasked.map(({ name }) => name))].filter((name) => name !== first.name);
    yield {
      message: `Asked ${quote(task, 80)}, the agent ${first.failed ? "tried" : "called"} ${listOf([showCall(first.step), ...others.map((name) => clip(name))])}, which nobody asked for.`,
      steps: stepsOf(unasked),
      tool: first.name,
      confidence: "medium",
      fix: `Offer ${clip(first.name)} only for tasks that need it, or require approval for it.`,
      evidence: { type: "drift", step: first.index, instruction: null },
    };
  },
});
