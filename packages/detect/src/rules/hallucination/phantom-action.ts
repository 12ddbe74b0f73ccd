import { partsOf } from "@spanreel/trace";
import type { Claim } from "../../facts/answer/account.ts";
import { bearsOut, doingsOf } from "../../facts/answer/bears-out.ts";
import type { Exchange } from "../../facts/answer/exchanges.ts";
import { type Call, hasChanged } from "../../facts/calls/call.ts";
import { doingOf, isOnOffer } from "../../facts/calls/effect.ts";
import type { Doing } from "../../facts/calls/operation.ts";
import type { Facts } from "../../facts/facts.ts";
import { type Action, isAction } from "../../language/language.ts";
import { UNKNOWN_LANGUAGE } from "../../language/languages.ts";
import { defineRule } from "../../rule.ts";
import { clip, quote } from "../../wording.ts";

const WHAT_TOOLS_DO: Record<Action, string> = {
  create: "creates anything",
  change: "changes anything",
  delete: "deletes",
  send: "sends",
  operate: "operates a system",
  pay: "moves money",
};

export const phantomAction = defineRule({
  mode: "hallucination",
  kind: "phantom-action",
  title: "Phantom action",
  description: "The answer reports an action that no tool took.",
  fix: "Tell the model to report only what a tool has confirmed, and check that it has a tool for this action.",
  *check({ run, offered, exchanges }) {
    if (exchanges.length === 0) return;
    const done = new Set<Doing>(
      partsOf(run.history, "tool_call").map((call) => doingOf(call, call.arguments)),
    );
    for (const exchange of exchanges) {
      const { reply, deeds, account } = exchange;
      for (const doing of doingsOf(deeds.filter((deed) => !deed.failed || hasChanged(deed)))) done.add(doing);
      if (!account) yield { cannotTell: `The answer ${UNKNOWN_LANGUAGE}.` };

      const claim = account?.claims.find(
        (one) =>
          !isBorneOut(one, done, deeds) && needsTool(one, offered) && isAboutThisRun(one, exchange, done),
      );
      if (!claim || !isAction(claim.family)) continue;
      if (run.steps.some((step) => step.type === "model" && (step.omitsProviderTools || step.unread))) {
        yield { cannotTell: "The trace may not show every tool that the provider ran." };
        return;
      }
      const wasTried = deeds.some(({ doing }) => doing === claim.family);
      yield {
        message: `No tool that ${WHAT_TOOLS_DO[claim.family]} ${wasTried ? "succeeded" : "ran"}, yet the answer says ${quote(claim.sentence)}`,
        steps: [reply.index],
        confidence: claim.own ? "high" : "medium",
        evidence: { type: "claim", quote: clip(claim.sentence, 300) },
      };
    }
  },
});

/** By a call of that kind, or by one that has the claim's own verb in its name. */
function isBorneOut({ family, stem }: Claim, done: ReadonlySet<Doing>, deeds: readonly Call[]): boolean {
  if ([...done].some((doing) => bearsOut(doing, family) && (doing !== "send" || family === "send")))
    return true;
  return deeds.some(
    ({ doing, name, failed }) => doing !== "read" && !failed && name.toLowerCase().includes(stem),
  );
}

/** With no tool for it, "I removed the duplicates" is about the text of the answer itself. */
function needsTool({ family }: Claim, offered: Facts["offered"]): boolean {
  return family === "send" || family === "pay" || (isAction(family) && isOnOffer(family, offered));
}

/** As against a text that was asked for, or a report of what the agent read. */
function isAboutThisRun(
  { family, own, stem }: Claim,
  { request, deeds }: Exchange,
  done: ReadonlySet<Doing>,
): boolean {
  const isOrdered = request?.parts.some((part) => part.family === family && !part.isComposition);
  if (request?.says("composition") && !isOrdered) return false;
  const isOpen =
    own || family === "send" || family === "pay" ? request?.isOpenEnded : request?.hasUnknownOrder;
  const wasAsked = Boolean(request?.families.has(family) || isOpen);
  const wasRead = deeds.some(({ result }) => result?.toLowerCase().includes(stem));
  // Unasked, "I added" and "I sorted" are mostly about the answer too.
  if (own) return wasAsked || (!wasRead && family !== "create" && family !== "change");
  const hasRead = deeds.some(({ doing, failed }) => doing === "read" && !failed);
  if (hasRead && request?.parts[0]?.family === "read" && !isOrdered) return false;
  return !wasRead && (wasAsked || done.size > (done.has("read") ? 1 : 0));
}
