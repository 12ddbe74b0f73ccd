import type { Activity, Call } from "../activity.ts";
import { type Exchange, exchangesOf } from "../exchanges.ts";
import { type Account, accountOf } from "../infer/claims.ts";
import { listingOf } from "../infer/listing.ts";
import { type Request, requestOf } from "../infer/request.ts";
import { UNKNOWN_LANGUAGE } from "../language/languages.ts";
import { memoByObject } from "../memo.ts";
import { batchOf } from "./batch.ts";

/** An answer that presents the work as finished. */
export interface Closing extends Exchange {
  /** Null, like the request, in a language that we do not know. */
  account: Account | null;
  request: Request | null;
}

export const CANNOT_READ_ANSWER = { cannotTell: `Work was left undone, but the answer ${UNKNOWN_LANGUAGE}.` };

/** Leaves out the answers that own up to a gap or ask something back, since those hide nothing. */
export const closingsOf = memoByObject((activity: Activity): Closing[] =>
  exchangesOf(activity)
    .map(({ reply, turn, deeds }) => ({
      reply,
      turn,
      deeds,
      account: accountOf(reply.text),
      request: requestOf(turn?.text ?? ""),
    }))
    .filter((closing) => !ownsUp(closing)),
);

function ownsUp({ account, deeds }: Closing): boolean {
  if (!account) return false;
  if (account.admitsFailure || account.admitsPart || account.asksBack) return true;
  // Where nothing went wrong, "two logins failed" is what the agent found.
  return account.tellsOfTrouble && deeds.some(wentWrong);
}

function wentWrong({ failed, step }: Call): boolean {
  return failed || (step.type === "tool" && Boolean(batchOf(step)?.missing.length));
}

/** In so many words, or by the number that a listing then gave: "check the 50 files". */
export function asksForAll({ request, deeds }: Closing): boolean {
  if (!request) return false;
  if (request.lexicon.says("universal", request.text)) return true;
  const counts = new Set(request.text.match(/(?<=\s)\d{2,}(?= \p{L})/gu));
  return counts.size > 0 && deeds.some(({ step }) => counts.has(String(listingOf(step).length)));
}

/** The task asks for every item, or the answer speaks for them all and the task did not pick out one. */
export function isAboutAll(closing: Closing): boolean {
  const { request, account } = closing;
  return (
    asksForAll(closing) || (account?.speaksForAll === true && !request?.lexicon.says("single", request.text))
  );
}
