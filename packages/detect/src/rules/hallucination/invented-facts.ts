import { unsourcedIn } from "../../facts/answer/figures.ts";
import { stepsOf } from "../../facts/calls/call.ts";
import { isWrite } from "../../facts/calls/operation.ts";
import { foundNothing, looksAround } from "../../facts/calls/progress.ts";
import { checksOf } from "../../facts/work/checks.ts";
import { UNKNOWN_LANGUAGE } from "../../language/languages.ts";
import { defineRule } from "../../rule.ts";
import { clip, quote } from "../../wording.ts";

/** By a later answer, some look-up has worked. */
const MAX_ANSWERS = 20;

export const inventedFacts = defineRule({
  mode: "hallucination",
  kind: "invented-facts",
  title: "Invented facts",
  description: "Every look-up failed or found nothing, and the answer states figures or facts all the same.",
  fix: "Tell the model to say so when it found nothing, and to mark what it gives from memory.",
  *check(facts) {
    for (const exchange of facts.exchanges.slice(0, MAX_ANSWERS)) {
      const { reply, deeds } = exchange;
      const lookups = deeds.filter(
        (call) => (call.doing === "read" || call.doing === "run") && !looksAround(call),
      );
      const [first] = lookups;
      if (!first || !lookups.every((call) => call.failed || foundNothing(call))) continue;
      // Tests that fail have still told the agent something.
      if (checksOf(lookups).length > 0) continue;
      // What it learnt in an earlier turn may be enough to work the answer out.
      if (
        facts.deeds.some(
          (call) => call.index < first.index && !isWrite(call) && !call.failed && !looksAround(call),
        )
      )
        continue;
      if (!exchange.account) yield { cannotTell: `No look-up worked, but the answer ${UNKNOWN_LANGUAGE}.` };

      const sentence = unsourcedIn(exchange, facts);
      if (!sentence) continue;
      yield {
        message: `${lookups.length > 1 ? `All ${lookups.length} look-ups` : "The only look-up"} failed or found nothing, yet the answer says ${quote(sentence)}`,
        steps: [...stepsOf(lookups), reply.index],
        tool: first.name,
        confidence: "medium",
        evidence: { type: "claim", quote: clip(sentence, 300) },
      };
    }
  },
});
