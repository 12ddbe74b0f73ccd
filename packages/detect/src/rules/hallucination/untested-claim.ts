import { checksOf, editsOf, mayHaveCheckedSince } from "../../facts/work/checks.ts";
import { defineRule } from "../../rule.ts";
import { clip, quote } from "../../wording.ts";

export const untestedClaim = defineRule({
  mode: "hallucination",
  kind: "untested-claim",
  title: "Untested claim",
  description: "The answer says that the tests pass, but they were not run after the last edit.",
  fix: "Tell the model to run the tests after its last edit, and to say so if it did not.",
  *check(facts) {
    for (const { account, reply, deeds } of facts.exchanges) {
      const sentence = account?.green.find(({ check }) => check === "tests")?.sentence;
      if (!sentence) continue;
      const edit = editsOf(deeds).findLast(
        ({ role, path }) => role !== "prose" && !facts.own.isScratch(path),
      );
      const run = checksOf(deeds).findLast(({ kind }) => kind === "tests");
      if (!edit || (run && run.call.index >= edit.call.index)) continue;

      if (mayHaveCheckedSince(edit.call, deeds)) {
        yield {
          cannotTell: "The answer says that the tests pass, and an unknown program may have run them.",
        };
        continue;
      }
      yield {
        message: `The tests were not run after ${clip(edit.path)} was changed, yet the answer says ${quote(sentence)}`,
        steps: [edit.call.index, reply.index],
        wasted: [reply.index],
        confidence: run?.passed.value === true ? "medium" : "high",
        evidence: { type: "claim", quote: clip(sentence, 300) },
      };
    }
  },
});
