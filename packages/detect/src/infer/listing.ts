import { type Attempt, isObject, type Json, type JsonObject } from "@spanreel/trace";
import { memoByObject } from "../memo.ts";
import { structureOf } from "./structure.ts";
import { isIdKey } from "./values.ts";

export interface Item {
  /** What a later call would name it by. */
  id: string;
  /** Empty for an item that is only a name. */
  fields: JsonObject;
}

/** A bullet, a tag such as `[FILE]`, or the columns of `ls -l`. */
const BEFORE_NAME = /^(?:[-*•]|\d+[.)]|\[\w+\]|[-d][-rwx]{9}\S*(?: +\S+){7}) +/;

export const listingOf = memoByObject((step: Attempt): Item[] =>
  step.type === "tool" && step.result !== null ? itemsIn(step.result) : [],
);

/** The items that a result lists: a JSON array, an object that holds one, or names in lines or between commas. */
export function itemsIn(result: string): Item[] {
  const value = structureOf(result);
  if (value === undefined) return namesOnLines(result);
  return (
    listsIn(value)
      .sort((a, b) => b.length - a.length)[0]
      ?.flatMap(itemOf) ?? []
  );
}

function listsIn(value: Json): Json[][] {
  if (Array.isArray(value)) return [value];
  if (!isObject(value)) return [];
  const lists = Object.values(value).filter(Array.isArray);
  return lists.length > 0 ? lists : listsIn(value.data ?? value.result ?? null);
}

export function itemOf(value: Json): Item[] {
  if (typeof value === "string") return [{ id: value, fields: {} }];
  if (!isObject(value)) return [];
  const id = value.id ?? value[Object.keys(value).find(isIdKey) ?? "name"];
  return id === undefined || typeof id === "object" ? [] : [{ id: String(id), fields: value }];
}

function isCommaList(text: string): boolean {
  return text.split(", ", 4).length === 4 && !/[^,]\s/.test(text.trim());
}

function namesOnLines(text: string): Item[] {
  const lines = text
    .split(isCommaList(text) ? ", " : "\n")
    .map((line) => line.trim().replace(BEFORE_NAME, ""))
    .filter(Boolean);
  const names = lines.filter((line) => !/\s/.test(line));
  return names.length >= Math.max(lines.length - 2, lines.length / 2)
    ? names.map((id) => ({ id, fields: {} }))
    : [];
}
