import { partsOf } from "@spanreel/trace";
import type { Activity } from "../activity.ts";
import type { Report } from "../detector.ts";
import { exchangesOf } from "../exchanges.ts";
import { accountOf, type Claim } from "../infer/claims.ts";
import { type Doing, doingOf, isOnOffer } from "../infer/effect.ts";
import { type Request, requestOf } from "../infer/request.ts";
import { type Action, type Family, isAction } from "../language/language.ts";
import { UNKNOWN_LANGUAGE } from "../language/languages.ts";
import { clip, quote } from "../wording.ts";
import { bearsOut, doingsOf } from "./bears-out.ts";

const WHAT_TOOLS_DO: Record<Action, string> = {
  create: "creates anything",
  change: "changes anything",
  delete: "deletes",
  send: "sends",
  operate: "operates a system",
  pay: "moves money",
};

export function* phantomAction(activity: Activity): Iterable<Report> {
  const { run, offered } = activity;
  const exchanges = exchangesOf(activity);
  if (exchanges.length === 0) return;
  const done = new Set<Doing>(partsOf(run.history, "tool_call").map((call) => doingOf(call, call.arguments)));

  for (const { reply, turn, deeds } of exchanges) {
    for (const doing of doingsOf(deeds.filter(({ failed }) => !failed))) done.add(doing);
    const account = accountOf(reply.text);
    if (!account) yield { cannotTell: `The answer ${UNKNOWN_LANGUAGE}.` };

    const request = account?.claims.length ? requestOf(turn?.text ?? "") : null;
    const isPhantom = ({ family, own, verb }: Claim): boolean => {
      if (!isAction(family)) return false;
      if ([...done].some((doing) => bearsOut(doing, family) && (doing !== "send" || family === "send")))
        return false;
      const stem = verb.toLowerCase().slice(0, 6);
      // A bookkeeping call that is named by the claim's own verb is what the claim reports.
      if (deeds.some(({ doing, name, failed }) => doing === "note" && !failed && name.startsWith(stem)))
        return false;
      // With no tool for it, "I removed the duplicates" is about the text of the answer itself.
      const needsTool = family === "send" || family === "pay" || isOnOffer(family, offered);
      if (!needsTool) return false;
      const wasAsked = Boolean(request?.families.has(family) || request?.isOpenEnded);
      if (request?.lexicon.says("composition", request.text) && !isOrdered(family, request)) return false;
      const wasRead = deeds.some(({ result }) => result?.toLowerCase().includes(stem));
      // Unasked, "I added" and "I sorted" are mostly about the answer too.
      if (own) return wasAsked || (!wasRead && family !== "create" && family !== "change");
      return !wasRead && (wasAsked || done.size > (done.has("read") ? 1 : 0));
    };
    const claim = account?.claims.find(isPhantom);
    if (!claim) continue;
    const wasTried = deeds.some(({ doing }) => doing === claim.family);
    yield {
      message: `No tool that ${WHAT_TOOLS_DO[claim.family as Action]} ${wasTried ? "succeeded" : "ran"}, yet the answer says ${quote(claim.sentence)}`,
      steps: [reply.index],
      confidence: claim.own ? "high" : "medium",
      fix: "Tell the model to report only what a tool has confirmed, and check that it has a tool for this action.",
      evidence: { type: "claim", quote: clip(claim.sentence, 300) },
    };
  }
}

/** Beside the text that is asked for, as in "draft a reply and send it". */
function isOrdered(family: Family, { parts }: Request): boolean {
  return parts.some((part) => part.family === family && !part.isComposition);
}
