import { groupBy, toText } from "@spanreel/trace";
import { isAboutAll } from "../answer/closing.ts";
import type { Exchange } from "../answer/exchanges.ts";
import type { Request } from "../asked/request.ts";
import { handledBy } from "./coverage.ts";
import type { Work } from "./listed-work.ts";

/** An id, a file or an address: a long number, or a word with a digit or a dot. */
const NAME = /^#?\d{3,}$|^(?=.*\p{L})(?=.*[\d.])[\p{L}\d_./@#-]{2,100}$/u;
const LIMITING = ["condition", "prohibition", "exception"] as const;
const LEAST_ITEMS = 3;
const MOST_ITEMS = 200;

/** The work on the items that the task spells out. One is left only if no call and no result mentions it. */
export function namedWork(closing: Exchange): Work | null {
  const { deeds, request } = closing;
  const items = request ? longestListIn(request) : [];
  if (items.length < LEAST_ITEMS || items.length > MOST_ITEMS) return null;
  const isOrdered = request?.parts.some(
    ({ family, clause }) => family !== "read" && request.text.includes(`${clause}, ${items[1]}`),
  );
  if (!isAboutAll(closing) && !(isOrdered && closing.account?.success)) return null;
  if (deeds.some(({ result }) => result === null)) return null;

  const seen = deeds
    .map(({ step, result }) => `${toText(step.arguments)} ${result}`)
    .join("\n")
    .toLowerCase();
  const missing = items.filter((item) => !seen.includes(item.toLowerCase()));
  for (const [tool, calls] of groupBy(deeds, ({ name }) => name)) {
    const handled = new Set(calls.flatMap(({ step }) => (step.type === "tool" ? handledBy(step) : [])));
    if (items.some((item) => handled.has(item)))
      return { tool, done: items.length - missing.length, missing };
  }
  return null;
}

/** Names in a row, with only commas, bullets or an "and" between them. */
function longestListIn({ lexicon, text }: Request): string[] {
  let [longest, list] = [[] as string[], [] as string[]];
  for (const token of text.split(/[\s,]+/)) {
    const word = token.replace(/[.:;?!]+$/, "");
    if (NAME.test(word)) list.push(word);
    else if (list.length > 0 && !/^(?:[-*•]|\d+\)?)$/.test(word) && !lexicon.says("conjunction", word))
      list = [];
    if (list.length > longest.length) longest = list;
  }
  // The list may then be of what to leave alone.
  const isLimited = longest.length >= LEAST_ITEMS && LIMITING.some((phrase) => lexicon.says(phrase, text));
  return isLimited ? [] : [...new Set(longest)];
}
