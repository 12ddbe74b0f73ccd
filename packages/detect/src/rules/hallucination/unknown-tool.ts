import { groupBy } from "@spanreel/trace";
import { type Call, stepsOf } from "../../facts/calls/call.ts";
import { wasOffered } from "../../facts/calls/offer.ts";
import { nearestName } from "../../facts/text/nearest-name.ts";
import { defineRule } from "../../rule.ts";
import { clip, listOf } from "../../wording.ts";

const MAX_NAMES = 50;

export const unknownTool = defineRule({
  mode: "hallucination",
  kind: "unknown-tool",
  title: "Unknown tool",
  description: "The model called a tool that it was not offered.",
  fix: "Offer a tool for this job, or say in the system prompt that there is none.",
  *check({ calls }) {
    const offers = calls.map(wasOffered);
    const invented = calls.filter((_, at) => offers[at]?.value === false);
    const doubt = offers.find((offer) => offer.value === null);
    if (doubt && invented.length === 0) yield { cannotTell: doubt.why };

    // Several spellings of one tool have one cause.
    const nearestOf = new Map<string, string | null>();
    for (const { name, offered } of invented) {
      if (nearestOf.size < MAX_NAMES && !nearestOf.has(name))
        nearestOf.set(name, nearestName(name, namesOf(offered)));
    }
    for (const [nearest, group] of groupBy(invented, ({ name }) => nearestOf.get(name) ?? null)) {
      const called = [...new Set(group.map(({ name }) => clip(name)))];
      const which = called.length > 1 ? "none of which was offered" : "which was not offered";
      yield {
        message: `The model called ${listOf(called)}, ${which}${nearest ? `; the nearest real tool is ${nearest}` : ""}.`,
        steps: stepsOf(group),
        tool: nearest ?? clip(group[0].name),
        fix: nearest
          ? `Say in the description of ${nearest} what it covers, and answer an unknown name with the real ones.`
          : undefined,
        evidence: {
          type: "tools",
          called: called.slice(0, MAX_NAMES),
          nearest,
          offered: namesOf(group[0].offered).slice(0, MAX_NAMES),
        },
      };
    }
  },
});

function namesOf(offered: Call["offered"]): string[] {
  return offered?.map(({ name }) => name) ?? [];
}
