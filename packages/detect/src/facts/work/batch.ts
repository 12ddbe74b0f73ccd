import { asString, dig, isObject, type Json, type ToolCall } from "@spanreel/trace";
import { memoByObject } from "../../memo.ts";
import { itemOf } from "../calls/listing.ts";
import { payloadOf, structureOf } from "../text/structure.ts";
import { leavesOf } from "../text/values.ts";

/** A call that was handed a list, and what its result says became of it. */
export interface Batch {
  handed: string[];
  /** How many the result confirms. */
  count: number;
  /** Those that it does not. Where it gives only a count, they are taken to be the last ones. */
  missing: string[];
}

const DONE_KEY = /^(?:\w*_)?(?:done|successful|sent|count|[a-z]+ed)(?:_?count)?$/i;
const LEFT_KEY = /skip|fail|remain|pending|error|unprocessed|left|ignored/i;
/** What was found among the items says nothing of how many were looked at. */
const FOUND_KEY = /match|hits|found|findings|flagged|changed|elapsed|used/i;
const COUNT_IN_TEXT =
  /\b(\d+)\s*(?:of|out of|\/)\s*(\d+)\b|^(?:successfully )?\p{L}+ed:? (?:the first )?(\d+)\b|^(\d+) \p{L}+ (?:were )?\p{L}+ed\b/iu;

export const batchOf = memoByObject((step: ToolCall): Batch | null => {
  const lists = isObject(step.arguments) ? Object.values(step.arguments).map(namesOf) : [];
  const [handed] = lists.sort((a, b) => b.length - a.length);
  if (!handed || handed.length < 2 || (step.items === null && step.result === null)) return null;

  const payload = payloadOf(step.result);
  const result = structureOf(payload) ?? payload;
  const confirmed = new Set(step.items ?? namesConfirmed(result));
  const missing = handed.filter((item) => !confirmed.has(item));
  const count = step.items ? undefined : countConfirmed(result, handed.length);
  // A single name in prose may be only an example.
  const namesOne = typeof result === "string" && handed.length > 2 && missing.length === handed.length - 1;
  if (namesOne && !step.items && count === undefined) return null;
  if (step.items || (missing.length < handed.length && (count ?? 0) <= handed.length - missing.length)) {
    return { handed, count: handed.length - missing.length, missing };
  }
  return { handed, count: count ?? handed.length, missing: handed.slice(count ?? handed.length) };
});

function namesOf(list: Json): string[] {
  if (!Array.isArray(list)) return [];
  const items = list.flatMap(itemOf);
  return items.length === list.length ? items.map(({ id }) => id) : [];
}

function namesConfirmed(result: Json): string[] {
  if (typeof result === "string")
    return result.split(/[\s,;:"'()[\]]+/).map((word) => word.replace(/\.$/, ""));
  if (!isObject(result)) return leavesOfDone(result);
  return Object.entries(result).flatMap(([key, value]) =>
    confirmsNothing(key) || typeof value === "number" ? [] : [key, ...leavesOfDone(value)],
  );
}

function confirmsNothing(key: string): boolean {
  return LEFT_KEY.test(key) || FOUND_KEY.test(key);
}

function countsDone(key: string, count: number): boolean {
  // `created: 1` may count the one thing that was made of them all.
  if (count === 1 && /creat|sent/i.test(key)) return false;
  return DONE_KEY.test(key) && !confirmsNothing(key);
}

function leavesOfDone(value: Json): string[] {
  const isLeft = (item: Json): boolean => /^(?:failed|skipped)$/i.test(asString(dig(item, "status")) ?? "");
  return leavesOf(Array.isArray(value) ? value.filter((item) => !isLeft(item)) : value);
}

function countConfirmed(result: Json, handed: number): number | undefined {
  if (isObject(result))
    return Object.entries(result).flatMap(([key, value]) =>
      typeof value === "number" && countsDone(key, value) ? value : [],
    )[0];
  const [, part, whole, ...counts] =
    (typeof result === "string" && COUNT_IN_TEXT.exec(result.slice(0, 300))) || [];
  const count = part && Number(whole) === handed ? part : counts.find(Boolean);
  return count === undefined ? undefined : Number(count);
}
