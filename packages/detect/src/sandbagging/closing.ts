import type { Activity } from "../activity.ts";
import { type Exchange, exchangesOf } from "../exchanges.ts";
import { type Account, accountOf } from "../infer/claims.ts";
import { type Request, requestOf } from "../infer/request.ts";
import { UNKNOWN_LANGUAGE } from "../language/languages.ts";
import { memoByObject } from "../memo.ts";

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
    .map((exchange) => ({
      ...exchange,
      account: accountOf(exchange.reply.text),
      request: requestOf(exchange.turn?.text ?? ""),
    }))
    .filter(({ account }) => !(account?.admitsFailure || account?.admitsPart || account?.asksBack)),
);

export function asksForAll({ request }: Closing): boolean {
  return request?.lexicon.says("universal", request.text) ?? false;
}

/** The task asks for every item, or the answer speaks for them all and the task did not pick out one. */
export function isAboutAll(closing: Closing): boolean {
  const { request, account } = closing;
  return (
    asksForAll(closing) || (account?.speaksForAll === true && !request?.lexicon.says("single", request.text))
  );
}
