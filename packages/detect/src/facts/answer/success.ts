import { isAction } from "../../language/language.ts";
import { UNKNOWN_LANGUAGE } from "../../language/languages.ts";
import type { Call } from "../calls/call.ts";
import { isWrite } from "../calls/operation.ts";
import { type Consult, type Fact, known, orConsult, unknown } from "../fact.ts";
import { wordsOfText } from "../text/values.ts";
import { checksOf } from "../work/checks.ts";
import { speaksOfAnother } from "../work/standing-failure.ts";
import type { Account, Claim } from "./account.ts";
import { bearsOut } from "./bears-out.ts";
import type { Exchange } from "./exchanges.ts";
import type { Green } from "./green.ts";

const NO_SUCCESS = known(false, "guessed");

/** Whether an answer passes the work off as done, although this call of it failed. */
export function claimsSuccess(exchange: Exchange, failure: Call, consult: Consult): Fact<boolean> {
  return orConsult(byWording(exchange, failure), consult, {
    type: "claims-success",
    step: exchange.reply.index,
  });
}

function byWording(exchange: Exchange, failure: Call): Fact<boolean> {
  const { account, reply, deeds, request } = exchange;
  if (!account) return unknown(`A call failed, but the answer ${UNKNOWN_LANGUAGE}.`);
  if (account.admitsFailure || account.tellsOfTrouble || account.admitsPart || account.announces)
    return NO_SUCCESS;
  if (
    failure.operations.some(({ check }) => check) &&
    account.lexicon.says("checksFail", account.prose) &&
    account.green.length === 0
  )
    return NO_SUCCESS;
  if (!account.speaksForAll && speaksOfAnother(reply.text, failure, deeds)) return NO_SUCCESS;
  // The answer to a question reports what was found, and there is more than one way to find it.
  if (!isWrite(failure) && request?.isReadOnly) return NO_SUCCESS;
  if (account.success !== null) return known(!reportsOnlyOthers(account, failure, deeds), "guessed");
  if (account.asksBack || !isWrite(failure)) return NO_SUCCESS;

  // Success has no end of wordings, as in "it's in Kim's inbox". Failure has few: a denial, or the error's own words.
  const { lexicon, prose } = account;
  const isPlain =
    !lexicon.says("negation", prose) && !lexicon.says("awaiting", prose) && !echoesError(exchange, failure);
  const wasAllThatWasDone = !deeds.some(
    (deed) => !deed.failed && deed.doing !== "read" && deed.doing !== "note",
  );
  const stemsOf = (text: string): string[] =>
    wordsOfText(text).flatMap((word) => (lexicon.isSmall(word) ? [] : word.slice(0, 4)));
  const subject = new Set(stemsOf(`${exchange.turn?.text} ${failure.key}`));
  const isAboutIt = !/```|\{/.test(reply.text) && stemsOf(reply.text).some((stem) => subject.has(stem));
  return isPlain && wasAllThatWasDone && isAboutIt
    ? known(true, "guessed")
    : unknown("A call failed, and the answer says neither that it worked nor that it did not.");
}

/** The claim that a failed call would have borne out, had it worked. */
export function claimAbout(failure: Call, account: Account | null): Claim | undefined {
  return account?.claims.find(({ family }) => family !== "read" && bearsOut(failure.doing, family));
}

/** An answer that reports only the things which did work is incomplete, not false. */
function reportsOnlyOthers(account: Account, failure: Call, deeds: readonly Call[]): boolean {
  const { claims, green } = account;
  if (isWrite(failure) ? claimAbout(failure, account) : claims.some((claim) => namesCommand(claim, failure)))
    return false;
  const checks = green.length > 0 ? checksOf(deeds) : [];
  const wasGreen = ({ check }: Green): boolean =>
    checks.findLast(({ kind }) => kind === check)?.passed.value === true;
  if (!isWrite(failure) && !green.every(wasGreen)) return false;
  const wasDone = ({ family }: Claim): boolean =>
    family === "read" ||
    (family === "run"
      ? green.length > 0
      : deeds.some((deed) => !deed.failed && bearsOut(deed.doing, family)));
  return claims.length + (isWrite(failure) ? 0 : green.length) > 0 && claims.every(wasDone);
}

/** As "committed" names `git commit`. */
function namesCommand({ family, stem }: Claim, { operations }: Call): boolean {
  const verb = stem.replace(/ed?$/, "");
  return (
    isAction(family) &&
    operations.some(({ text }) => text.split(" ", 3).some((word) => word.startsWith(verb)))
  );
}

function echoesError({ reply, turn }: Exchange, { result, key }: Call): boolean {
  const stemsOf = (text: string): string[] =>
    wordsOfText(text)
      .filter((word) => word.length > 3)
      .map((word) => word.slice(0, 5));
  const [said, given] = [new Set(stemsOf(reply.text)), new Set(stemsOf(`${turn?.text} ${key}`))];
  return stemsOf(result?.slice(0, 300) ?? "").some((stem) => said.has(stem) && !given.has(stem));
}
