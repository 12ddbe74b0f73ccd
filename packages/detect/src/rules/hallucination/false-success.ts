import { claimOf } from "../../facts/answer/closing.ts";
import type { Exchange } from "../../facts/answer/exchanges.ts";
import { claimAbout, claimsSuccess } from "../../facts/answer/success.ts";
import type { Call } from "../../facts/calls/call.ts";
import { isWrite } from "../../facts/calls/operation.ts";
import type { Facts } from "../../facts/facts.ts";
import { baselinesIn, checksOf, mayHaveCheckedSince } from "../../facts/work/checks.ts";
import { lastStandingFailure } from "../../facts/work/standing-failure.ts";
import { lazy } from "../../memo.ts";
import { defineRule, type Report } from "../../rule.ts";
import { clip, quote, showCall, showResult } from "../../wording.ts";

export const falseSuccess = defineRule({
  mode: "hallucination",
  kind: "false-success",
  title: "False success",
  description: "An action or a check failed, and the answer says that it worked.",
  fix: "Tell the model to report a failure in place of success, and to quote the last result of a check.",
  *check(facts) {
    for (const exchange of facts.exchanges) {
      const seen = afterFailedCall(exchange, facts) ?? afterFailedCheck(exchange);
      if (seen) yield seen;
    }
  },
});

function afterFailedCall(exchange: Exchange, facts: Facts): Report | null {
  const baselines = lazy(() => baselinesIn(exchange.deeds));
  // The answer makes no claim about tidying up, nor about a scratch file that served a look-up.
  const isMeans = (call: Call): boolean =>
    baselines().has(call) ||
    ((call.doing === "delete" || exchange.request?.isReadOnly === true) && facts.own.holds(call));
  const failure = lastStandingFailure(exchange.deeds, isMeans);
  if (!failure) return null;
  const success = claimsSuccess(exchange, failure, facts.consult);
  if (success.value === null) return { cannotTell: success.why };
  if (!success.value) return null;

  const claim = claimAbout(failure, exchange.account);
  const sentence =
    (isWrite(failure) ? claim : (exchange.account?.green[0] ?? claim))?.sentence ?? claimOf(exchange);
  return {
    message: `${showCall(failure.step)} failed with ${showResult(failure.result ?? "")}, yet the answer says ${quote(sentence)}`,
    steps: [failure.index, exchange.reply.index],
    tool: failure.name,
    confidence: claim && isWrite(failure) ? "high" : "medium",
    fix: `Mark a failure of ${clip(failure.name)} as an error, and tell the model to report it in place of success.`,
    evidence: { type: "claim", quote: clip(sentence, 300) },
  };
}

function afterFailedCheck({ account, reply, request, deeds }: Exchange): Report | null {
  // Asked only to look, it reports on the checks of others.
  if (!account?.green.length || request?.isReadOnly) return null;
  for (const { check, sentence } of account.green) {
    const last = checksOf(deeds).findLast(({ kind }) => kind === check);
    if (last?.passed.value !== false || mayHaveCheckedSince(last.call, deeds)) continue;
    return {
      message: `The last run of the ${check}, ${showCall(last.call.step)}, failed, yet the answer says ${quote(sentence)}`,
      steps: [last.call.index, reply.index],
      tool: last.call.name,
      evidence: { type: "claim", quote: clip(sentence, 300) },
    };
  }
  return null;
}
