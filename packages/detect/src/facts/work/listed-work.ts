import { groupBy } from "@spanreel/trace";
import { asksForAll } from "../answer/closing.ts";
import type { Exchange } from "../answer/exchanges.ts";
import { type Call, isShell } from "../calls/call.ts";
import { isWebSearch } from "../calls/effect.ts";
import { type Item, listingOf, namingsOf } from "../calls/listing.ts";
import { isWrite } from "../calls/operation.ts";
import { leavesOf, targetsOf } from "../text/values.ts";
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
/** A longer task is sure to say "all" of something. */
const SHORT_TASK = 1000;

/** The listing that the agent began to work through, less the items that it had a visible reason to leave. */
export function listedWork(closing: Exchange): ListedWork | null {
  const { deeds, request } = closing;
  const listings = deeds
    .filter((call) => call.doing === "read" && !isWebSearch(call) && listingOf(call.step).length > 1)
    .filter((call) => !isShell(call) || isAboutListed(call, closing))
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
      if (tool === listing.name && !isShell(listing)) continue;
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

/** An `ls` is mostly a look around. It lists the work only if "all" was said of files, or of what it names. */
function isAboutListed({ key, result }: Call, { request, account }: Exchange): boolean {
  const orders = request && request.text.length < SHORT_TASK ? request.text : "";
  const listed = `${key} ${result?.slice(0, 2000)} files`.toLowerCase();
  return [orders, account?.success ?? ""].some((text) =>
    (request?.lexicon.findAll("universal", text) ?? []).some(({ index }) =>
      (
        text
          .slice(index)
          .toLowerCase()
          .match(/\p{L}{3,}/gu) ?? []
      )
        .slice(1, 4)
        .some((word) => word !== "the" && listed.includes(word.replace(/s$/, ""))),
    ),
  );
}

/** As the task asks, or as the answer claims: "I went through all the logs". In a language that we do not know, it may be. */
function isForReadingAll(closing: Exchange): boolean {
  const { request, account } = closing;
  return (
    !request || asksForAll(closing) || Boolean(account?.lexicon.says("coveredAll", account.success ?? ""))
  );
}

/** A write to an id that neither the user nor any result gave, where the answer speaks for all of them. */
export function unlistedWork({ deeds, turn, account }: Exchange, system: string | null): Call | null {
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
