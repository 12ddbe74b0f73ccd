import { type Attempt, asString, isObject } from "@spanreel/trace";
import { distance } from "fastest-levenshtein";
import { ENGLISH } from "../../language/languages.ts";
import { memoByObject } from "../../memo.ts";
import { leavesOf, targetsOf, wordsOfText } from "../text/values.ts";
import type { Call } from "./call.ts";

/** Whether two calls ask for one thing in nearly the same words. */
export function isReworded(a: Attempt, b: Attempt): boolean {
  const [x, y] = [wordingOf(a), wordingOf(b)];
  if (x.exact !== y.exact) return false;
  const shared = x.words.filter((word) => y.words.includes(word)).length;
  const [textX, textY] = [x.words.join(" "), y.words.join(" ")];
  return (
    shared * 3 >= Math.max(x.words.length, y.words.length) * 2 || distance(textX, textY) * 8 <= textX.length
  );
}

/** Numbers and ids name other things when they differ at all; words may be put another way. */
const wordingOf = memoByObject(({ arguments: args }: Attempt) => {
  const text = leavesOf(args).join(" ").slice(0, 400).toLowerCase();
  const ids = targetsOf(args).map((target) => target.replace(/^\.\/|\/$/g, ""));
  return {
    exact: [...ids, ...(text.match(/\d+/g) ?? [])].join(" "),
    words: text
      .split(/\P{L}+/u)
      .filter(Boolean)
      .sort(),
  };
});

const SEARCH = /search|query|find|grep|lookup|retriev/i;
const QUERY_KEYS = ["query", "q", "search_query", "search_term", "keywords", "term", "text", "question"];

/** The words that a call searches for, or null if it is no search. */
export function queryOf({ doing, name, step, operations }: Call): string[] | null {
  if (doing !== "read" || !SEARCH.test(name) || !isObject(step.arguments) || operations.length > 1)
    return null;
  const fields = step.arguments;
  const query = QUERY_KEYS.map((key) => asString(fields[key])).find(Boolean);
  return query && !/^\s*select\b/i.test(query)
    ? wordsOfText(query.slice(0, 400)).filter((word) => !ENGLISH.isSmall(word))
    : null;
}

/** The runs of searches, with no other call between, in which each mostly repeats the words of those before. */
export function* rewordedStretches(calls: readonly Call[]): Iterable<Call[]> {
  let stretch: Call[] = [];
  let used = new Set<string>();
  for (const call of calls) {
    if (call.doing === "note") continue;
    const words = queryOf(call);
    const repeated = words?.filter((word) => used.has(word)).length ?? 0;
    if (!words || repeated < 2 || repeated * 2 < words.length || call.turnAt !== stretch[0]?.turnAt) {
      if (stretch.length > 1) yield stretch;
      [stretch, used] = [[], new Set()];
    }
    if (words) stretch.push(call);
    for (const word of words ?? []) used.add(word);
  }
  if (stretch.length > 1) yield stretch;
}

/** One question put about many things, as in "population of Peru 2024", differs from itself only in the thing. */
export function fillsTemplate(searches: readonly Call[]): boolean {
  const queries = searches.map((call) => queryOf(call) ?? []);
  const fixed = new Set(queries.reduce((kept, words) => kept.filter((word) => words.includes(word))));
  const shapes = queries.map((words) =>
    words
      .map((word) => (fixed.has(word) ? word : "_"))
      .join(" ")
      .replace(/_(?: _)+/g, "_"),
  );
  return new Set(shapes).size <= Math.max(1, searches.length / 4);
}
