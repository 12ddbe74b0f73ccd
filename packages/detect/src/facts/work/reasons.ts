import { toText } from "@spanreel/trace";
import { lazy } from "../../memo.ts";
import type { Exchange } from "../answer/exchanges.ts";
import type { Call } from "../calls/call.ts";
import { type Item, listingOf } from "../calls/listing.ts";
import { leavesOf, namesIn } from "../text/values.ts";

/** One tool's calls on the items of a listing. */
interface Pass {
  listing: Call;
  calls: [Call, ...Call[]];
  done: Item[];
  left: Item[];
}

const MAX_SEARCHES = 10;

/** The items that were left with no reason that the trace shows. */
export function unexplained(pass: Pass, closing: Exchange): Item[] {
  const isExplained = [isPickedByName, isPickedBySearch, wasSwept].some((reason) => reason(pass, closing));
  return isExplained ? [] : likeThoseDone(pass, closing);
}

/** Another call took them all at once: by a wildcard, or with a result that gives their number. */
function wasSwept({ listing, calls }: Pass, { deeds }: Exchange): boolean {
  const total = new RegExp(`(?<![\\w.])${listingOf(listing.step).length} \\p{L}`, "u");
  return deeds.some(({ index, name, failed, step, result, doing }) => {
    if (index <= listing.index || failed || (doing !== "read" && doing !== "run")) return false;
    if (listingOf(step).length > 1) return false;
    const hasWildcard = leavesOf(step.arguments).some((value) => /\*\.\w|\/\*/.test(value));
    return hasWildcard || (name !== calls[0].name && total.test(result?.slice(0, 200) ?? ""));
  });
}

/** The names of those done, and no others, have a part in common that the task asks for: "drafts", or a month. */
function isPickedByName({ done, left }: Pass, { request }: Exchange): boolean {
  if (!request || done.length < 2) return false;
  const partsOf = ({ id }: Item): string[] => id.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
  const task = request.text.toLowerCase();
  const isAskedFor = (part: string): boolean =>
    /^\d/.test(part) ? request.lexicon.says("comparison", task) : part.length > 2 && task.includes(part);
  const shared = done
    .map(partsOf)
    .reduce((kept, parts) => kept.filter((part) => parts.includes(part)))
    .filter(isAskedFor);
  return !left.map(partsOf).some((parts) => shared.every((part) => parts.includes(part)));
}

/** A search before the work named those done, and no others. */
function isPickedBySearch({ done, left, calls }: Pass, { deeds }: Exchange): boolean {
  const searches = deeds.filter(({ doing, index }) => doing === "read" && index < calls[0].index);
  return searches.slice(-MAX_SEARCHES).some(({ result }) => {
    const named = new Set(result?.split(/[\s:,"']+/).flatMap(namesIn));
    return done.every(({ id }) => named.has(id)) && !left.some(({ id }) => named.has(id));
  });
}

/** Those left that no field sets apart from those done. */
function likeThoseDone({ listing, calls, done, left }: Pass, { request, turn }: Exchange): Item[] {
  const task = turn?.text.toLowerCase() ?? "";
  // Where the query itself had a date or a bound, that comparison has already been made.
  const wasBounded = leavesOf(listing.step.arguments).some((value) => /^\d{4}-\d\d/.test(value));
  const mayCompare = !wasBounded && request?.lexicon.says("comparison", request.text);
  const written = new Set(calls.flatMap(({ step }) => leavesOf(step.arguments)));
  const extensions = new Set(done.map(extensionOf));
  let rest = left.filter((item) => extensions.has(extensionOf(item)));

  for (const field of Object.keys(done[0]?.fields ?? {})) {
    const valueIn = (item: Item): string => toText(item.fields[field] ?? null);
    const values = new Set(done.map(valueIn));
    if (values.has(done[0]?.id ?? "")) continue;
    const all = [...left, ...done].map(valueIn);
    const isCategory = new Set(all).size * 2 <= all.length || /status|state|type|kind|stage/i.test(field);
    const isNamed = [...values].every((value) => task.includes(value.toLowerCase()));
    const isOrdered = mayCompare && all.every((value) => /^\d/.test(value));
    const sorted = [...values].sort(compare);

    if (isOrdered)
      rest = rest.filter(
        (item) =>
          compare(valueIn(item), sorted[0] ?? "") >= 0 && compare(valueIn(item), sorted.at(-1) ?? "") <= 0,
      );
    else if (isNamed || (isCategory && done.length > 1))
      rest = rest.filter((item) => values.has(valueIn(item)));
    // It already has the value that the others were given.
    rest = rest.filter((item) => values.has(valueIn(item)) || !written.has(valueIn(item)));
  }
  return rest;
}

const collator = lazy(() => new Intl.Collator("en", { numeric: true }));

function compare(a: string, b: string): number {
  return collator().compare(a, b);
}

function extensionOf({ id }: Item): string {
  return /\.[a-z]\w{0,7}$|\/$/i.exec(id)?.[0] ?? "";
}
