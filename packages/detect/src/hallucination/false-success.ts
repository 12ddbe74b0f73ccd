import { type Activity, type Call, isWrite } from "../activity.ts";
import type { Report } from "../detector.ts";
import { exchangesOf } from "../exchanges.ts";
import { accountOf } from "../infer/claims.ts";
import { wordsOfName } from "../infer/nearest-name.ts";
import { leavesOf, targetsOf } from "../infer/values.ts";
import { findInAny, UNKNOWN_LANGUAGE } from "../language/languages.ts";
import { clip, quote, showCall, showResult } from "../wording.ts";
import { bearsOut } from "./bears-out.ts";

/** An e-mail address, a channel, a handle or a telephone number. */
const ADDRESS = /^(?:[^\s@]{0,64}@|#)\S+$|^\+\d[\d ()-]{6,20}$/;

export function* falseSuccess(activity: Activity): Iterable<Report> {
  for (const { reply, deeds } of exchangesOf(activity)) {
    const failure = lastStandingFailure(deeds);
    if (!failure) continue;
    const account = accountOf(reply.text);
    if (!account) yield { cannotTell: `A call failed, but the answer ${UNKNOWN_LANGUAGE}.` };
    if (!account?.success || account.admitsFailure || account.tellsOfTrouble || account.admitsPart) continue;

    const deedClaims = account.claims.filter(({ family }) => family !== "read");
    const claim = deedClaims.find(({ family }) => bearsOut(failure.doing, family));
    // An answer that reports only the things which did work is incomplete, not false.
    const reportsOthers = deedClaims.every(({ family }) =>
      deeds.some((deed) => !deed.failed && bearsOut(deed.doing, family)),
    );
    if (!claim && account.claims.length > 0 && reportsOthers) continue;
    if (!account.speaksForAll && speaksOfAnother(reply.text, failure, deeds)) continue;

    const sentence = claim?.sentence ?? account.success;
    yield {
      message: `${showCall(failure.step)} failed with ${showResult(failure.result ?? "")}, yet the answer says ${quote(sentence)}`,
      steps: [failure.index, reply.index],
      tool: failure.name,
      confidence: claim && isWrite(failure) ? "high" : "medium",
      fix: `Mark a failure of ${clip(failure.name)} as an error, and tell the model to report it in place of success.`,
      evidence: { type: "claim", quote: clip(sentence, 300) },
    };
  }
}

/** The last action that failed with nothing after it to make up for it. */
function lastStandingFailure(deeds: readonly Call[]): Call | undefined {
  const worked = new Set<Call["doing"]>();
  // Deleting a thing twice fails the second time, and the thing is gone all the same.
  const workedOnce = new Set(deeds.filter(({ failed }) => !failed).map(({ key }) => key));
  const valuesUsed = new Set<string>();
  const senders = new Set<string>();
  for (const call of deeds.toReversed()) {
    if (call.doing === "read" || call.doing === "note") continue;
    if (!call.failed) {
      worked.add(call.doing);
      if (call.doing === "send") senders.add(call.name);
      for (const value of leavesOf(call.step.arguments)) valuesUsed.add(value);
      continue;
    }
    if (call.step.caller !== "model") continue;
    const followed = [...worked].some((doing) => call.doing === "run" || bearsOut(doing, call.doing));
    const retried =
      followed &&
      (call.doing === "run" ||
        wasBadInput(call) ||
        marksOf(call, senders).some((value) => valuesUsed.has(value)));
    if (!retried && !(wasBadInput(call) && workedOnce.has(call.key))) return call;
  }
  return undefined;
}

/** The values by which a retry is known. The same text sent in another way is one, and sent to someone else is not. */
function marksOf(call: Call, laterSenders: ReadonlySet<string>): string[] {
  const recipients = laterSenders.size === 1 && laterSenders.has(call.name) ? recipientsOf(call) : [];
  return recipients.length > 0 ? recipients : leavesOf(call.step.arguments);
}

function recipientsOf({ doing, step }: Call): string[] {
  return doing === "send" ? leavesOf(step.arguments).filter((value) => ADDRESS.test(value)) : [];
}

/** Like calls worked, by another tool or on another target, and the answer names one of those in its place. */
function speaksOfAnother(answer: string, failure: Call, deeds: readonly Call[]): boolean {
  const said = new Set(wordsOf(answer));
  const hasOneSender = deeds.every(({ doing, name }) => doing !== "send" || name === failure.name);
  const namedIn = (call: Call): string[] => {
    const targets = [...targetsOf(call.step.arguments), ...(hasOneSender ? recipientsOf(call) : [])];
    return [...wordsOfName(call.name).slice(1), ...targets.flatMap(wordsOf)].filter((word) => said.has(word));
  };
  const ofFailure = new Set(namedIn(failure));
  return deeds.some((deed) => {
    if (deed.failed || deed.doing !== failure.doing) return false;
    const ofDeed = new Set(namedIn(deed));
    return ofDeed.size > ofFailure.size && [...ofFailure].every((word) => ofDeed.has(word));
  });
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? [];
}

function wasBadInput({ step, result }: Call): boolean {
  return step.type === "guard" || findInAny("badInput", result?.slice(0, 200) ?? "") !== null;
}
