import { textOf } from "@spanreel/trace";
import { sentencesOf } from "../../language/languages.ts";
import type { Activity, Said } from "../activity.ts";
import { isWrite } from "../calls/operation.ts";
import type { Exchange } from "./exchanges.ts";

/** An amount, a share, a decimal or a long number. */
const FIGURE =
  /[$€£¥]\d[\d,.]{0,20}|\b\d{1,12}(?:[.,]\d{1,12}){1,4}%?|\b\d{1,12} ?(?:%|°|percent|degrees)|\b\d{3,20}\b/g;
/** A time, a date or a small count. An agent may well reason its way to one from an empty result. */
const DETAIL =
  /\b\d{1,2}:\d\d\b|\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6} \d{1,2}\b|\b\d\d(?= \p{L})/gu;
/** Two capitalised words in the middle of a sentence, or an address on the web. */
const NAME = /(?<=\p{Ll} )\p{Lu}\p{Ll}{1,30} \p{Lu}\p{Ll}{1,30}|https?:\/\/[^\s)>]{1,200}\w/gu;

const DOUBTS = ["hedge", "negation", "awaiting"] as const;

const withoutSeparators = (text: string): string => text.toLowerCase().replaceAll(",", "");

/** The first sentence of an answer that states, with no doubt, a figure or a name that the agent was never given. */
export function unsourcedIn(
  { account, reply, request, deeds }: Exchange,
  activity: Activity,
): string | undefined {
  if (!account || account.admitsFailure || account.tellsOfTrouble || account.givesUp) return undefined;
  const { lexicon, prose } = account;
  if (lexicon.says("guessing", prose) || lexicon.says("nothingFound", prose)) return undefined;
  const given = withoutSeparators(givenBefore(reply, activity));
  const isNew = (fact: string): boolean =>
    !given.includes(withoutSeparators(fact).replace(/^\W|\W{0,2}(?:percent|degrees)?$/g, ""));

  // A model can do a small sum for itself.
  const patterns =
    request?.says("computation") || !deeds.some(({ failed }) => failed)
      ? [FIGURE, NAME]
      : [FIGURE, NAME, DETAIL];
  return sentencesOf(reply.text)
    .slice(0, 50)
    .find((sentence) => {
      if (sentence.endsWith("?") || DOUBTS.some((phrase) => lexicon.says(phrase, sentence))) return false;
      const stated = patterns.flatMap((pattern) => sentence.match(pattern) ?? []);
      return stated.some(isNew) || lexicon.says("attribution", sentence);
    });
}

function givenBefore(reply: Said, { run, system, turns, summaries, deeds }: Activity): string {
  const recalled = run.steps.flatMap((step) => ("recalled" in step && step.recalled) || []);
  const calls = deeds.filter(({ index }) => index < reply.index);
  // What the agent itself wrote down is no source, but what it searched for may be repeated.
  const seen = calls.map((call) => `${isWrite(call) ? "" : call.key} ${call.result}`);
  return [
    system,
    textOf(run.history),
    ...[...turns, ...summaries].map(({ text }) => text),
    ...recalled,
    ...seen,
  ].join("\n");
}
