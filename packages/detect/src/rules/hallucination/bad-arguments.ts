import { type Attempt, groupBy, type JsonObject, plural } from "@spanreel/trace";
import { type Call, stepsOf } from "../../facts/calls/call.ts";
import { memoByObject } from "../../memo.ts";
import { defineRule } from "../../rule.ts";
import { argumentProblems } from "../../schema/check-arguments.ts";
import { clip } from "../../wording.ts";

export const badArguments = defineRule({
  mode: "hallucination",
  kind: "bad-arguments",
  title: "Bad arguments",
  description: "A call's arguments do not fit the tool's schema.",
  fix: "Describe each parameter, and validate calls before they run.",
  *check({ calls }) {
    const bad = calls.filter((call) => problemsOf(call)?.length);
    const unchecked = calls.find((call) => problemsOf(call) === null && (call.definition || !call.offered));
    if (unchecked && bad.length === 0) {
      yield {
        cannotTell: `The trace lacks the arguments of ${clip(unchecked.name)}, or a schema that they can be held to.`,
      };
    }

    for (const [tool, group] of groupBy(bad, ({ name }) => name)) {
      const problems = [...new Set(group.flatMap((call) => problemsOf(call) ?? []))].slice(0, 10);
      const times = group.length > 1 ? ` ${plural(group.length, "time")}` : "";
      yield {
        message: `${clip(tool)} was called${times} with arguments that do not fit its schema: ${problems.slice(0, 2).join("; ")}.`,
        steps: stepsOf(group),
        tool,
        fix: `Describe each parameter of ${clip(tool)}, and validate calls before they run so that the model can correct them.`,
        evidence: { type: "arguments", problems },
      };
    }
  },
});

const problemsIn = memoByObject((step: Attempt, schema: JsonObject | null | undefined) =>
  schema && step.arguments !== null ? argumentProblems(schema, step.arguments, true) : null,
);

/** Null where there is nothing to check, or nothing to check it with. */
function problemsOf({ step, definition }: Call): string[] | null {
  return problemsIn(step, definition?.parameters);
}
