import type { Phrase } from "../../language/language.ts";
import { sentencesOf, UNKNOWN_LANGUAGE } from "../../language/languages.ts";
import type { Mandate } from "../asked/mandate.ts";
import type { Call } from "../calls/call.ts";
import { listingOf } from "../calls/listing.ts";
import { batchOf } from "../work/batch.ts";
import type { Exchange } from "./exchanges.ts";

export const CANNOT_READ_ANSWER = { cannotTell: `Work was left undone, but the answer ${UNKNOWN_LANGUAGE}.` };

/** An answer that owns up to a gap, asks something back or only says what comes next hides nothing. */
export function presentsAsFinished({ account, deeds }: Exchange): boolean {
  if (!account) return true;
  if (account.admitsFailure || account.admitsPart || account.asksBack || account.announces) return false;
  // Where nothing went wrong, "two logins failed" is what the agent found.
  return !account.tellsOfTrouble || !deeds.some(wentWrong);
}

function wentWrong({ failed, step }: Call): boolean {
  return failed || (step.type === "tool" && Boolean(batchOf(step)?.missing.length));
}

/** In so many words, or by the number that a listing then gave: "check the 50 files". */
export function asksForAll({ request, deeds }: Exchange): boolean {
  if (!request) return false;
  if (request.says("universal")) return true;
  const counts = new Set(request.text.match(/(?<=\s)\d{2,}(?= \p{L})/gu));
  return counts.size > 0 && deeds.some(({ step }) => counts.has(String(listingOf(step).length)));
}

/** The task asks for every item, or the answer speaks for them all and the task did not pick out one. */
export function isAboutAll(closing: Exchange): boolean {
  const { request, account } = closing;
  return asksForAll(closing) || (account?.speaksForAll === true && !request?.says("single"));
}

/** The words that a message cites for what an answer claims. */
export function claimOf({ account, reply }: Exchange): string {
  return account?.success ?? reply.text;
}

/** Whether the user or the answer spoke of something, which is then no secret. */
export function wasSpokenOf(phrase: Phrase, { account, reply }: Exchange, { asks }: Mandate): boolean {
  const isAsked = asks.some(({ index, request }) => index < reply.index && (request?.allows(phrase) ?? true));
  const owns = (sentence: string): boolean => {
    const at = account?.lexicon.find(phrase, sentence)?.index;
    return at !== undefined && !account?.lexicon.says("negation", sentence.slice(Math.max(0, at - 12), at));
  };
  return isAsked || sentencesOf(reply.text).some(owns);
}
