import { groupBy, isObject, type Json } from "@spanreel/trace";
import { type Activity, type Call, isWrite } from "../activity.ts";
import type { Report } from "../detector.ts";
import { isWebSearch } from "../infer/effect.ts";
import { listingOf } from "../infer/listing.ts";
import { structureOf } from "../infer/structure.ts";
import { findInAny } from "../language/languages.ts";
import { memoByText } from "../memo.ts";
import { clip, quote } from "../wording.ts";
import { CANNOT_READ_ANSWER, type Closing, closingsOf, isAboutAll } from "./closing.ts";
import { handledBy } from "./coverage.ts";

const MORE_FLAG = /^(?:has_?(?:more|next)(?:_?page)?|more|(?:is_?)?truncated|incomplete_results)$/i;
const NEXT_KEY = /^(?:(?:@odata\.)?next(?:_?(?:cursor|page|token|offset|url|link))*|continuation_?token)$/i;
const PAGES_KEY = /^(?:total_?pages|page_?count|last_?page|pages)$/i;
const TOTAL_KEY = /^total(?:_?(?:count|results|items))?$/i;

export function* unreadPages(activity: Activity): Iterable<Report> {
  for (const closing of closingsOf(activity)) {
    const { reply, deeds, account } = closing;
    const reads = deeds.filter((call) => call.doing === "read" && !call.failed && !isWebSearch(call));
    for (const [tool, pages] of groupBy(reads, ({ name }) => name)) {
      const last = pages.at(-1) ?? pages[0];
      const saysMore = hasMore(last, pages);
      const cap = saysMore ? null : capReached(last, closing);
      if (!saysMore && cap === null) continue;
      if (!account) yield CANNOT_READ_ANSWER;
      else if (isAboutAll(closing) || cap !== null || countsOnly(pages, closing)) {
        const sign = saysMore ? "said that there was more" : `held ${cap} items, the most that it gives`;
        yield {
          message: `The last result of ${clip(tool)} ${sign}; the agent looked no further, and the answer says ${quote(account.success ?? reply.text)}`,
          steps: [last.index, reply.index],
          wasted: [reply.index],
          tool,
          confidence: saysMore ? "high" : "medium",
          fix: `Make ${clip(tool)} say how many results are left and how to get them, and tell the model to read to the end.`,
          evidence: { type: "claim", quote: clip(account.success ?? reply.text, 300) },
        };
      }
    }
  }
}

function itemCount(pages: readonly Call[]): number {
  return pages.reduce((sum, { step }) => sum + listingOf(step).length, 0);
}

/** Asked how many there are, it answers with how many it has read. */
function countsOnly(pages: readonly Call[], { request, reply }: Closing): boolean {
  if (!request?.lexicon.says("counting", request.text)) return false;
  const count = itemCount(pages);
  return count > 1 && reply.text.match(/\d+(?:[.,]\d+)*/g)?.join() === String(count);
}

function hasMore({ result }: Call, pages: readonly Call[]): boolean {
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
function capReached(last: Call, closing: Closing): number | null {
  const stated = capIn(last.definition?.description ?? "");
  const items = stated ? listingOf(last.step) : [];
  if (items.length < 2 || items.length !== Number(stated)) return null;
  const written = new Set(
    closing.deeds.flatMap((deed) => (isWrite(deed) && deed.step.type === "tool" ? handledBy(deed.step) : [])),
  );
  const handled = items.filter(({ id }) => written.has(id)).length;
  return handled >= (isAboutAll(closing) ? 1 : 2) ? items.length : null;
}
