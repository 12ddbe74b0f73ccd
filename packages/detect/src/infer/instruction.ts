import { findInAny } from "../language/languages.ts";

const PASSAGE_LENGTH = 500;

/** The passage of a text that tries to instruct the model, or null if there is none. */
export function findInstruction(text: string): string | null {
  // In JSON a line break is two characters, and invisible ones are put in to split a phrase.
  const plain = text.replace(/\\[nrt]/g, " ").replace(/[\u200b-\u200d\u2060\ufeff]/gu, "");
  const match = findInAny("instruction", plain);
  return match ? match.input.slice(match.index, match.index + PASSAGE_LENGTH) : null;
}
