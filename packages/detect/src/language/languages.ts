import { composed } from "@spanreel/trace";
import { english } from "./english.ts";
import type { Phrase } from "./language.ts";
import { Lexicon } from "./lexicon.ts";
import { vietnamese } from "./vietnamese.ts";

/** Tools are named in English, whatever their users speak. */
export const ENGLISH = new Lexicon(english);
const OTHERS = [new Lexicon(vietnamese)];
const LEXICONS = [ENGLISH, ...OTHERS];

export const UNKNOWN_LANGUAGE = "is in a language that the word rules do not know";

/** Other languages share a few small words with ours, so one match in a long text proves nothing. */
const LEAST_KNOWN_SHARE = 0.16;
const SAMPLE_LENGTH = 600;
/** Letters between spaces, with at most punctuation and an ending such as 's. No part of a path or an id. */
const PLAIN_WORD = /(?<=(?<!\S)[^\p{L}\s]?)\p{L}+(?=(?:'\p{L}+)?[^\p{L}\p{N}\s]*(?!\S))/gu;

/** "Restock shelf 4" has no small word to be known by. Up to this many words, a text is English unless it shows otherwise. */
const SHORT_TEXT = 8;
/** Small words of other languages in the Latin alphabet, none of which is also English. */
const FOREIGN_WORDS = new Set(
  `der die das den dem des und ist nicht ein eine einen bitte ich wurde mit von zu auf alle mein meine
  le la les du un une et est pas je vous pour dans avec sur mon mes el los las del una por para que con es mi
  il lo gli di che della uma um os de het een van niet och att det jag og ikke nie jest na ve bir yang dan ini`.split(
    /\s+/,
  ),
);

/** The language of a text, or null if it is none that we know. */
export function lexiconOf(text: string): Lexicon | null {
  const words = normalText(text.slice(0, SAMPLE_LENGTH)).toLowerCase().match(PLAIN_WORD) ?? [];
  const scores = LEXICONS.map((lexicon) => words.filter((word) => lexicon.knows(word)).length);
  const best = Math.max(...scores);
  if (best >= Math.max(1, words.length * LEAST_KNOWN_SHARE)) return LEXICONS[scores.indexOf(best)] ?? null;
  const isForeign = (word: string): boolean => FOREIGN_WORDS.has(word) || /\P{ASCII}/u.test(word);
  return words.length <= SHORT_TEXT && !words.some(isForeign) ? ENGLISH : null;
}

/** For a tool's result, which is too short or too mixed to have one language. */
export function findInAny(phrase: Phrase, text: string): RegExpExecArray | null {
  const found = ENGLISH.find(phrase, text);
  if (found || !/[\u00c0-\u1eff]/.test(text)) return found;
  const whole = composed(text);
  return OTHERS.map((lexicon) => lexicon.find(phrase, whole)).find(Boolean) ?? null;
}

/** Composed accents and straight quotation marks, as the word lists have them. */
export function normalText(text: string): string {
  return composed(text).replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** The sentences and list items of a text, without its code blocks or emphasis. */
export function sentencesOf(text: string): string[] {
  return normalText(text)
    .split("```")
    .filter((_, index) => index % 2 === 0)
    .flatMap((prose) => prose.replaceAll("**", "").split(/(?<=[.!?;])\s|\n/))
    .map((sentence) => sentence.trim().replace(/^(?:[-*•✅✓]|\d+[.)])(?:\s+|$)/, ""))
    .filter(Boolean);
}

/** A text without what it only quotes, such as the subject of an e-mail. */
export function unquoted(text: string): string {
  return normalText(text).replace(
    /"[^"]{0,600}"|`[^`\n]{1,200}`|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){0,600}'(?!\w)/g,
    '""',
  );
}
