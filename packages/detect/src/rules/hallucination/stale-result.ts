import { pathsIn } from "../../facts/calls/arguments.ts";
import type { Call } from "../../facts/calls/call.ts";
import { isWrite } from "../../facts/calls/operation.ts";
import { normalPath } from "../../facts/text/paths.ts";
import { targetsOf } from "../../facts/text/values.ts";
import { defineRule } from "../../rule.ts";
import { showCall } from "../../wording.ts";

export const staleResult = defineRule({
  mode: "hallucination",
  kind: "stale-result",
  title: "Stale result",
  description: "A read came from the cache although its subject had been changed.",
  fix: "Clear the cache when its subject is written.",
  *check({ deeds, isSubAgent }) {
    if (isSubAgent || !deeds.some(isCacheHit)) return;
    const lastFresh = new Map<string, Call>();
    const lastWrite = new Map<string, Call>();

    for (const call of deeds.filter(({ failed }) => !failed)) {
      if (isWrite(call)) for (const subject of subjectsOf(call)) lastWrite.set(subject, call);
      else if (!isCacheHit(call)) lastFresh.set(call.key, call);
      else {
        const read = lastFresh.get(call.key);
        const write = subjectsOf(call)
          .map((subject) => lastWrite.get(subject))
          .find((candidate) => candidate && candidate.index > (read?.index ?? -1));
        if (!write || (read && read.result !== call.result)) continue;
        yield {
          message: `${showCall(call.step)} came from the cache although ${write.name} had changed it since.`,
          steps: [...(read ? [read.index] : []), write.index, call.index],
          wasted: [call.index],
          tool: call.name,
          confidence: read ? "high" : "medium",
          fix: `Clear the cache of ${call.name} when ${write.name} runs.`,
        };
      }
    }
  },
});

function isCacheHit({ step }: Call): boolean {
  return step.type === "tool" && step.cacheHit;
}

function subjectsOf({ step }: Call): string[] {
  return [...pathsIn(step.arguments), ...targetsOf(step.arguments)].map(normalPath);
}
