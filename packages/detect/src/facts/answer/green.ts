import type { Phrase } from "../../language/language.ts";
import { sentencesOf, unquoted } from "../../language/languages.ts";
import type { Lexicon } from "../../language/lexicon.ts";
import type { CheckKind } from "../calls/operation.ts";
import { tallyIn } from "../shell/output.ts";

/** A sentence that says that a check passes. */
export interface Green {
  check: CheckKind;
  sentence: string;
}

const PHRASES: [CheckKind, Phrase][] = [
  ["tests", "testsPass"],
  ["build", "buildPasses"],
  ["lint", "lintPasses"],
];
const [MAX_SENTENCES, MAX_LENGTH] = [200, 1000];

/** The first such sentence for each check. None if the reply also says that a check fails or was not run. */
export function greenIn(reply: string, lexicon: Lexicon): Green[] {
  const sentences = sentencesOf(reply.replace(/^ {0,3}>.*/gm, ""))
    .slice(0, MAX_SENTENCES)
    .map((sentence) => sentence.slice(0, MAX_LENGTH));
  // A row of a table reads as a sentence once its bars and ticks are gone.
  const plain = sentences.map((sentence) => unquoted(sentence).replace(/[|✅✔✓]/g, " "));
  const stated = plain.map((sentence) => statedIn(sentence, lexicon));
  const green = PHRASES.flatMap(([check, phrase]): Green | [] => {
    const sentence = sentences[stated.findIndex((text) => lexicon.says(phrase, text))];
    return sentence ? { check, sentence } : [];
  });

  // A test runner's output that is pasted into the answer says as much.
  const pasted = reply.split("```").findLast((block, at) => at % 2 === 1 && tallyIn(block)?.ran);
  if (pasted && tallyIn(pasted)?.isRed) return [];
  if (pasted) green.push({ check: "tests", sentence: pasted.trim().split("\n").at(-1) ?? "" });
  const admits = (sentence: string): boolean =>
    lexicon.says("checksFail", lexicon.without("mended", sentence));
  return green.length > 0 && plain.some(admits) ? [] : green;
}

/** Without what it only plans or asks, and without each clause from where it denies something. */
function statedIn(sentence: string, lexicon: Lexicon): string {
  if (sentence.endsWith("?")) return "";
  return sentence
    .slice(0, lexicon.find("hedge", sentence)?.index)
    .split(/, (?=and |but |so )/)
    .map((clause) =>
      lexicon.says("mended", clause) ? clause : clause.slice(0, lexicon.find("negation", clause)?.index),
    )
    .join(", ");
}
