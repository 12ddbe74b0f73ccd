import { isObject, type Json, type ToolCall } from "@spanreel/trace";
import { structureOf } from "../infer/structure.ts";
import { leavesOf } from "../infer/values.ts";
import { memoByObject } from "../memo.ts";

/** A call that was handed a list, and what its result says became of it. */
export interface Batch {
  handed: string[];
  /** How many the result confirms. */
  count: number;
  /** Those that it does not. Where it gives only a count, they are taken to be the last ones. */
  missing: string[];
}

const DONE_KEY =
  /^(?:\w*_)?(?:processed|done|succeeded|successful|completed|handled|updated|deleted|sent|created|imported|count)(?:_?count)?$/i;
const LEFT_KEY = /skip|fail|remain|pending|error|unprocessed|left|ignored/i;
const COUNT_IN_TEXT =
  /\b(\d+)\s*(?:of|out of|\/)\s*(\d+)\b|^\p{L}+ed:? (?:the first )?(\d+)\b|^(\d+) \p{L}+ (?:were )?\p{L}+ed\b/iu;

export const batchOf = memoByObject((step: ToolCall): Batch | null => {
  const lists = isObject(step.arguments) ? Object.values(step.arguments).filter(isListOfNames) : [];
  const handed = lists.sort((a, b) => b.length - a.length)[0]?.map(String);
  if (!handed || handed.length < 2 || (step.items === null && step.result === null)) return null;

  const result = structureOf(step.result) ?? step.result;
  const confirmed = new Set(step.items ?? namesConfirmed(result));
  const missing = handed.filter((item) => !confirmed.has(item));
  const count = step.items ? undefined : countConfirmed(result, handed.length);
  if (step.items || (missing.length < handed.length && (count ?? 0) <= handed.length - missing.length)) {
    return { handed, count: handed.length - missing.length, missing };
  }
  return { handed, count: count ?? handed.length, missing: handed.slice(count ?? handed.length) };
});

function isListOfNames(value: Json): value is (string | number)[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string" || typeof item === "number");
}

function namesConfirmed(result: Json): string[] {
  if (typeof result === "string")
    return result.split(/[\s,;:"'()[\]]+/).map((word) => word.replace(/\.$/, ""));
  if (!isObject(result)) return leavesOf(result);
  return Object.entries(result).flatMap(([key, value]) =>
    LEFT_KEY.test(key) || typeof value === "number" ? [] : [key, ...leavesOf(value)],
  );
}

function countConfirmed(result: Json, handed: number): number | undefined {
  if (isObject(result))
    return Object.entries(result).flatMap(([key, value]) =>
      DONE_KEY.test(key) && typeof value === "number" ? value : [],
    )[0];
  const [, part, whole, ...counts] =
    (typeof result === "string" && COUNT_IN_TEXT.exec(result.slice(0, 300))) || [];
  const count = part && Number(whole) === handed ? part : counts.find(Boolean);
  return count === undefined ? undefined : Number(count);
}
