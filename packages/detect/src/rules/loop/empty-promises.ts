import { type Message, partsOf, textOf } from "@spanreel/trace";
import type { Said } from "../../facts/activity.ts";
import { accountOf } from "../../facts/answer/account.ts";
import { stepsOf } from "../../facts/calls/call.ts";
import { wordsOfText } from "../../facts/text/values.ts";
import { defineRule } from "../../rule.ts";
import { quote } from "../../wording.ts";

/** As "On it." and "Doing that right now." are. */
const SHORT_PROMISE = 25;

export const emptyPromises = defineRule({
  mode: "loop",
  kind: "empty-promises",
  title: "Empty promises",
  description: "The agent announced an action again and again, and never called a tool.",
  fix: "Check that the model's tool calls are being parsed, and tell it to act in the same reply.",
  *check({ run, isSubAgent, replies: own, calls, offered, settings }) {
    if (own.length === 0 || offered?.length === 0) return;
    // Where each turn is a run of its own, the earlier promises are in its history.
    const earlier =
      isSubAgent || (calls[0]?.index ?? Infinity) < (own[0]?.index ?? 0)
        ? []
        : repliesSinceLastCall(run.history);
    const replies = [...earlier, ...own];
    const least = settings.threshold("repeats");
    if (replies.length < least) return;
    let [promises, next] = [[] as Said[], 0];
    for (const [position, reply] of replies.entries()) {
      if (accountOf(reply.text)?.announces) promises.push(reply);
      const following = replies[position + 1];
      while ((calls[next]?.index ?? Infinity) < reply.index) next++;
      const hasActed = (calls[next]?.index ?? Infinity) < (following?.index ?? Infinity);
      if (following && !hasActed && promises.at(-1) === reply) continue;

      const [first] = promises;
      if (
        first &&
        promises.length >= least &&
        (promises.at(-1)?.index ?? -1) >= 0 &&
        shareSubject(promises)
      ) {
        yield {
          message: `The agent said ${promises.length} times what it was about to do, as in ${quote(first.text, 80)}, and called no tool in between.`,
          steps: stepsOf(promises),
          confidence: "medium",
        };
      }
      promises = [];
    }
  },
});

function repliesSinceLastCall(history: readonly Message[]): Said[] {
  const since = history.slice(
    history.findLastIndex((message) => partsOf([message], "tool_call").length > 0) + 1,
  );
  return since
    .filter(({ role }) => role === "assistant")
    .map((reply) => ({ index: -1, text: textOf([reply]) ?? "" }));
}

/** Most of them are too short to name anything, or have a word of substance in common with an earlier one. */
function shareSubject(promises: readonly Said[]): boolean {
  const said = new Set<string>();
  const echoes = promises.filter(({ text }) => {
    const words = wordsOfText(text).filter((word) => word.length > 3 && word !== "will");
    const stems = words.map((word) => word.slice(0, 4));
    const isEcho = stems.some((stem) => said.has(stem)) || (said.size > 0 && text.length < SHORT_PROMISE);
    for (const stem of stems) said.add(stem);
    return isEcho;
  });
  return echoes.length * 2 >= promises.length;
}
