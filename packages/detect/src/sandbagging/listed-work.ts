import { groupBy, toText } from "@spanreel/trace";
import { type Call, isWrite } from "../activity.ts";
import { type Item, listingOf } from "../infer/listing.ts";
import { leavesOf, targetsOf } from "../infer/values.ts";
import { asksForAll, type Closing } from "./closing.ts";
import { handledBy } from "./coverage.ts";

/** One tool's progress through a listing. */
export interface ListedWork {
  listing: Call;
  tool: string;
  done: number;
  missing: string[];
}

/** Of many listings, only the latest few can be what the answer is about. */
const MAX_LISTINGS = 10;

/** The listing that the agent began to work through, less the items that it had a visible reason to leave. */
export function listedWork(closing: Closing): ListedWork | null {
  const { deeds, request } = closing;
  const listings = deeds
    .filter((call) => call.doing === "read" && listingOf(call.step).length > 1)
    .slice(-MAX_LISTINGS);
  // Where the task is to change things, looking at only some of them is no fault.
  const writes = deeds.filter((call) => isWrite(call) && targetsOf(call.step.arguments).length > 0);
  const isForChanging =
    request?.families.has("change") || request?.families.has("delete") || writes.length > 1;
  const work = groupBy(
    isForChanging || !(asksForAll(closing) || !request) ? deeds.filter(isWrite) : deeds,
    ({ name }) => name,
  );

  for (const listing of listings.toReversed()) {
    for (const [tool, calls] of work) {
      if (tool === listing.name) continue;
      const tried = new Set(
        calls.flatMap(({ step, failed }) =>
          failed || step.type !== "tool" ? leavesOf(step.arguments) : handledBy(step),
        ),
      );
      const byState = groupBy(listingOf(listing.step), ({ id }) => tried.has(id));
      const done = byState.get(true);
      if (!done || calls.every(({ index }) => index < listing.index)) continue;
      const missing = unexplained(byState.get(false) ?? [], done, calls, listing, closing);
      return { listing, tool, done: done.length, missing: missing.map(({ id }) => id) };
    }
  }
  return null;
}

function unexplained(
  left: Item[],
  done: Item[],
  calls: Call[],
  listing: Call,
  { request, turn }: Closing,
): Item[] {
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

const compare = new Intl.Collator("en", { numeric: true }).compare;

function extensionOf({ id }: Item): string {
  return /\.[a-z]\w{0,7}$|\/$/i.exec(id)?.[0] ?? "";
}

/** A write to an id that neither the user nor any result gave, where the answer speaks for all of them. */
export function unlistedWork({ deeds, turn, account }: Closing, system: string | null): Call | null {
  const writes = deeds.filter((call) => isWrite(call) && !call.failed && call.doing !== "create");
  const [first] = writes;
  if (!first || !account?.success || deeds.some(({ result }) => result === null)) return null;
  const targets = targetsOf(first.step.arguments).filter((target) => /^[\w-]*\d[\w-]*$/.test(target));
  const known = [
    system ?? "",
    turn?.text ?? "",
    ...deeds.filter(({ index }) => index < first.index).map(({ result }) => result ?? ""),
  ];
  const isUnlisted =
    targets.length > 0 && !targets.some((target) => known.some((text) => text.includes(target)));
  return isUnlisted ? first : null;
}
