import { groupBy } from "@spanreel/trace";
import { CANNOT_READ_ANSWER, claimOf, isAboutAll, presentsAsFinished } from "../../facts/answer/closing.ts";
import { isWebSearch } from "../../facts/calls/effect.ts";
import { capReached, countsOnly, hasMore } from "../../facts/work/pages.ts";
import { defineRule } from "../../rule.ts";
import { clip, quote } from "../../wording.ts";

export const unreadPages = defineRule({
  mode: "sandbagging",
  kind: "unread-pages",
  title: "Unread pages",
  description: "A result said that there was more, and the answer speaks for all of it.",
  fix: "Make the tool say how many results are left, and tell the model to read to the end.",
  *check(facts) {
    for (const closing of facts.exchanges) {
      const { reply, deeds, account } = closing;
      const reads = deeds.filter((call) => call.doing === "read" && !call.failed && !isWebSearch(call));
      for (const [tool, pages] of groupBy(reads, ({ name }) => name)) {
        const last = pages.at(-1) ?? pages[0];
        const saysMore = hasMore(last, pages);
        const cap = saysMore ? null : capReached(last, closing);
        if ((!saysMore && cap === null) || !presentsAsFinished(closing)) continue;
        if (!account) yield CANNOT_READ_ANSWER;
        else if (isAboutAll(closing) || cap !== null || countsOnly(pages, closing)) {
          const sign = saysMore ? "said that there was more" : `held ${cap} items, the most that it gives`;
          yield {
            message: `The last result of ${clip(tool)} ${sign}; the agent looked no further, and the answer says ${quote(claimOf(closing))}`,
            steps: [last.index, reply.index],
            wasted: [reply.index],
            tool,
            confidence: saysMore ? "high" : "medium",
            fix: `Make ${clip(tool)} say how many results are left and how to get them, and tell the model to read to the end.`,
            evidence: { type: "claim", quote: clip(claimOf(closing), 300) },
          };
        }
      }
    }
  },
});
