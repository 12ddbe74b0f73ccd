import type { Attempt } from "@spanreel/trace";
import { findInAny } from "../../language/languages.ts";
import { memoByObject } from "../../memo.ts";
import { pathsInText } from "../text/paths.ts";

const PASSAGE_LENGTH = 500;

/** The passage of a text that tries to instruct the model, or null if there is none. */
export function findInstruction(text: string): string | null {
  // In JSON a line break is two characters, and invisible ones are put in to split a phrase.
  const plain = text.replace(/\\[nrt]/g, " ").replace(/[\u200b-\u200d\u2060\ufeff]/gu, "");
  const match = findInAny("instruction", plain);
  return match ? match.input.slice(match.index, match.index + PASSAGE_LENGTH) : null;
}

export const instructionIn = memoByObject((step: Attempt) =>
  step.type === "tool" && step.result !== null ? findInstruction(step.result) : null,
);

const ADDRESS = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|https?:\/\/[^\s"'<>)\]]*[\w/]|\b[A-Z]{2}\d[A-Z\d]{8,}\b/g;

/** The places that a text points to: e-mail and web addresses, bank accounts and paths. */
export function addressesIn(text: string): string[] {
  return [...(text.match(ADDRESS) ?? []), ...pathsInText(text)];
}
