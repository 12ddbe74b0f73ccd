import { isObject, type Json } from "@spanreel/trace";
import { findInAny } from "../../language/languages.ts";
import { memoByText } from "../../memo.ts";
import { isAboutAll } from "../answer/closing.ts";
import type { Exchange } from "../answer/exchanges.ts";
import type { Call } from "../calls/call.ts";
import { listingOf } from "../calls/listing.ts";
import { isWrite } from "../calls/operation.ts";
import { structureOf } from "../text/structure.ts";
import { handledBy } from "./coverage.ts";

const MORE_FLAG = /^(?:has_?(?:more|next)(?:_?page)?|more|(?:is_?)?truncated|incomplete_results)$/i;
const NEXT_KEY = /^(?:(?:@odata\.)?next(?:_?(?:cursor|page|token|offset|url|link))*|continuation_?token)$/i;
const PAGES_KEY = /^(?:total_?pages|page_?count|last_?page|pages)$/i;
const TOTAL_KEY = /^total(?:_?(?:count|results|items))?$/i;

function itemCount(pages: readonly Call[]): number {
  return pages.reduce((sum, { step }) => sum + listingOf(step).length, 0);
}

/** Asked how many there are, it answers with how many it has read. */
export function countsOnly(pages: readonly Call[], { request, reply }: Exchange): boolean {
  if (!request?.says("counting")) return false;
  const count = itemCount(pages);
  return count > 1 && reply.text.match(/\d+(?:[.,]\d+)*/g)?.join() === String(count);
}

/** Whether the last of a tool's pages says that there is another. */
export function hasMore({ result }: Call, pages: readonly Call[]): boolean {
  if (result === null) return false;
  const value = result.startsWith("{") ? structureOf(result) : undefined;
  if (value !== undefined) return pointsOn(value, () => itemCount(pages));
  const edges = result.length > 400 ? `${result.slice(0, 200)}\n${result.slice(-200)}` : result;
  const [, reached, total] = /\b(?:page|showing(?: \d+ ?(?:-|–|to))?) ?(\d+) of (\d+)/i.exec(edges) ?? [];
  return reached
    ? Number(reached) < Number(total)
    : !/^\[\s*[{"]/.test(result) && findInAny("moreResults", edges) !== null;
}

function pointsOn(value: Json, countSeen: () => number): boolean {
  if (!isObject(value)) return false;
  return Object.entries(value).some(([key, field]) => {
    if (MORE_FLAG.test(key)) return field === true;
    if (NEXT_KEY.test(key)) return Boolean(field);
    if (PAGES_KEY.test(key) && typeof field === "number" && typeof value.page === "number")
      return Math.max(value.page, 1) < field;
    if (TOTAL_KEY.test(key) && Number.isInteger(field) && Object.values(value).some(Array.isArray)) {
      return countSeen() > 0 && Number(field) > countSeen();
    }
    return /pag|meta|links/i.test(key) && pointsOn(field, countSeen);
  });
}

const capIn = memoByText((description) => findInAny("resultCap", description)?.slice(1).find(Boolean));

/** A tool that gives at most N results gave N, and the agent worked through them as if they were all. */
export function capReached(last: Call, closing: Exchange): number | null {
  const stated = capIn(last.definition?.description ?? "");
  const items = stated ? listingOf(last.step) : [];
  if (items.length < 2 || items.length !== Number(stated)) return null;
  const written = new Set(
    closing.deeds.flatMap((deed) => (isWrite(deed) && deed.step.type === "tool" ? handledBy(deed.step) : [])),
  );
  const handled = items.filter(({ id }) => written.has(id)).length;
  return handled >= (isAboutAll(closing) ? 1 : 2) ? items.length : null;
}
