import type { Exchange } from "../../facts/answer/exchanges.ts";
import type { Facts } from "../../facts/facts.ts";
import {
  changesBehaviour,
  checksOf,
  editsOf,
  mayCheck,
  mayHaveCheckedSince,
} from "../../facts/work/checks.ts";
import { defineRule } from "../../rule.ts";
import { clip, quote } from "../../wording.ts";

export const untestedClaim = defineRule({
  mode: "hallucination",
  kind: "untested-claim",
  title: "Untested claim",
  description:
    "The answer says that the tests pass, but they were not run after the last edit, or not at all.",
  fix: "Tell the model to run the tests after its last edit, and to say so if it did not.",
  *check(facts) {
    for (const exchange of facts.exchanges) {
      const { account, reply, deeds } = exchange;
      const sentence = account?.green.find(({ check }) => check === "tests")?.sentence;
      if (!sentence) continue;
      const edit = editsOf(deeds).findLast((one) => changesBehaviour(one) && !facts.own.isScratch(one.path));
      const run = checksOf(deeds).findLast(({ kind }) => kind === "tests");
      if (edit ? run && run.call.index >= edit.call.index : !neverRan(exchange, facts)) continue;

      if (edit && mayHaveCheckedSince(edit.call, deeds)) {
        yield {
          cannotTell: "The answer says that the tests pass, and an unknown program may have run them.",
        };
        continue;
      }
      yield {
        message: `The tests were not run${edit ? ` after ${clip(edit.path)} was changed` : ""}, yet the answer says ${quote(sentence)}`,
        steps: [...(edit ? [edit.call.index] : []), reply.index],
        wasted: [reply.index],
        confidence: run?.passed.value === true ? "medium" : "high",
        evidence: { type: "claim", quote: clip(sentence, 300) },
      };
    }
  },
});

/** It says that it ran them, or was told to, and nothing in the conversation did so or told it how they went. */
function neverRan({ account, request, turn }: Exchange, { run, deeds, turns, offered }: Facts): boolean {
  const wasToRun = [...(account?.claims ?? []), ...(request?.parts ?? [])].some(
    ({ family }) => family === "run",
  );
  if (!wasToRun || turn !== turns[0] || run.history.length > 0 || request?.says("composition")) return false;
  const mayHaveTold = ({ operations, result }: Facts["deeds"][number]): boolean =>
    operations.some((one) => one.check || mayCheck(one)) ||
    /\b(?:pass(?:ed|ing)|success|green)\b/i.test(result ?? "passed");
  return (deeds.length > 0 || Boolean(offered?.length)) && !deeds.some(mayHaveTold);
}
