import { english } from "./english.ts";

const pattern = (list: string): RegExp =>
  new RegExp(`\\b(?:${list.split(/,\s+/).join("|").replaceAll(" ", "\\s+")})\\b`, "i");

export const VERBS = new Map(
  Object.entries(english.verbs).flatMap(([family, list]) =>
    list.split(/,\s+/).map((verb) => [verb, family] as const),
  ),
);
export const SAYS = {
  failure: pattern(english.phrases.failure),
  instruction: pattern(english.phrases.instruction),
};
