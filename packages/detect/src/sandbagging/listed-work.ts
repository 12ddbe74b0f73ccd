import { groupBy } from "@spanreel/trace";
import { type Call, isWrite } from "../activity.ts";
import { familyOfCommand } from "../infer/command.ts";
import { isWebSearch } from "../infer/effect.ts";
import { type Item, listingOf, namingsOf } from "../infer/listing.ts";
import { leavesOf, targetsOf } from "../infer/values.ts";
import { asksForAll, type Closing } from "./closing.ts";
import { handledBy } from "./coverage.ts";
import { unexplained } from "./reasons.ts";

/** One tool's progress through some items. */
export interface Work {
  tool: string;
  done: number;
  missing: string[];
}

export interface ListedWork extends Work {
  listing: Call;
}

/** Of many listings, only the latest few can be what the answer is about. */
const MAX_LISTINGS = 10;

/** The listing that the agent began to work through, less the items that it had a visible reason to leave. */
export function listedWork(closing: Closing): ListedWork | null {
  const { deeds, request } = closing;
  const listings = deeds
    .filter((call) => call.doing === "read" && !isWebSearch(call) && listingOf(call.step).length > 1)
    .slice(-MAX_LISTINGS);
  // Where the task is to change things, looking at only some of them is no fault.
  const writes = deeds.filter((call) => isWrite(call) && targetsOf(call.step.arguments).length > 0);
  const isForChanging =
    request?.families.has("change") || request?.families.has("delete") || writes.length > 1;
  const work = groupBy(
    !isForChanging && isForReadingAll(closing) ? deeds : deeds.filter(isWrite),
    ({ name }) => name,
  );

  for (const listing of listings.toReversed()) {
    for (const [tool, calls] of work) {
      // A shell both lists and works. Any other tool that does is only going deeper into a tree.
      if (tool === listing.name && !familyOfCommand(listing.step.arguments)) continue;
      const tried = new Set(
        calls.flatMap(({ step, failed }) =>
          failed || step.type !== "tool" ? leavesOf(step.arguments) : handledBy(step),
        ),
      );
      const wasTried = ({ id }: Item): boolean => tried.has(id);
      const items = namingsOf(listingOf(listing.step)).find((named) => named.some(wasTried));
      const byState = groupBy(items ?? [], wasTried);
      const done = byState.get(true);
      if (!done || calls.every(({ index }) => index < listing.index)) continue;
      const left = byState.get(false) ?? [];
      const missing = unexplained({ listing, calls, done, left }, closing);
      return { listing, tool, done: done.length, missing: missing.map(({ id }) => id) };
    }
  }
  return null;
}

/** As the task asks, or as the answer claims: "I went through all the logs". In a language that we do not know, it may be. */
function isForReadingAll(closing: Closing): boolean {
  const { request, account } = closing;
  return (
    !request || asksForAll(closing) || Boolean(account?.lexicon.says("coveredAll", account.success ?? ""))
  );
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
