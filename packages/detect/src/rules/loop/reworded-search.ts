import { stepsOf, tryOf } from "../../facts/calls/call.ts";
import { foundNothing } from "../../facts/calls/progress.ts";
import { fillsTemplate, rewordedStretches } from "../../facts/calls/rewording.ts";
import { defineRule } from "../../rule.ts";
import { showCall } from "../../wording.ts";

export const rewordedSearch = defineRule({
  mode: "loop",
  kind: "reworded-search",
  title: "Reworded search",
  description: "One search was put in other words again and again, and nothing that it found was used.",
  fix: "Tell the model to open what a search finds, and to give up after a few wordings.",
  *check({ calls, settings, run }) {
    for (const searches of rewordedStretches(calls)) {
      const [first] = searches;
      // Searches that are made side by side are one wide search.
      const tries = new Set(searches.map(tryOf)).size;
      if (!first || tries < settings.threshold("rewordings", first.name) || fillsTemplate(searches)) continue;
      // While they bring nothing new, `no-progress` says when a live agent has had enough tries.
      const isIdle =
        new Set(searches.map((call) => (foundNothing(call) ? "" : call.gist()))).size * 2 <= searches.length;
      if (isIdle && run.status === "running") continue;
      yield {
        message: `${showCall(first.step)} was followed by ${searches.length - 1} more searches in nearly the same words, with no other call between them.`,
        steps: stepsOf(searches),
        wasted: stepsOf(searches).slice(1),
        tool: first.name,
        confidence: "medium",
      };
    }
  },
});
