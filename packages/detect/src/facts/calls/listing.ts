import { type Attempt, isObject, type Json, type JsonObject, toText } from "@spanreel/trace";
import { memoByObject } from "../../memo.ts";
import { payloadOf, structureOf } from "../text/structure.ts";
import { isIdKey } from "../text/values.ts";

export interface Item {
  /** What a later call would name it by. */
  id: string;
  /** Empty for an item that is only a name. */
  fields: JsonObject;
}

/** A bullet, a tag such as `[FILE]`, or the columns of `ls -l`. */
const BEFORE_NAME = /^(?:[-*•]|\d+[.)]|\[\w+\]|[-d][-rwx]{9}\S*(?: +\S+){7}) +/;

const NAME_KEY = /^(?:(?:host|user|file)_?)?name$|^(?:e?mail(?:_?address)?|login|slug|host)$/i;

export const listingOf = memoByObject((step: Attempt): Item[] =>
  step.type === "tool" ? itemsIn(payloadOf(step.result) ?? "") : [],
);

/** The items that a result lists: a JSON array, an object that holds one, records by id, or names in lines or between commas. */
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
  const members = Object.entries(value);
  const lists = Object.values(value).filter(Array.isArray);
  if (lists.length > 0) return lists;
  const records = members.flatMap(([id, fields]) =>
    /\d/.test(id) && isObject(fields) ? [{ ...fields, id }] : [],
  );
  return records.length === members.length ? [records] : listsIn(value.data ?? value.result ?? null);
}

export function itemOf(value: Json): Item[] {
  if (typeof value === "string" || Number.isInteger(value)) return [{ id: String(value), fields: {} }];
  if (!isObject(value)) return [];
  const keys = Object.keys(value);
  const id = value.id ?? value[keys.find(isIdKey) ?? keys.find((key) => NAME_KEY.test(key)) ?? ""];
  return id === undefined || typeof id === "object" ? [] : [{ id: String(id), fields: value }];
}

/** The items under each name that a call might know them by: their ids, and then any address or name of their own. */
export function namingsOf(items: Item[]): Item[][] {
  const renamed = Object.keys(items[0]?.fields ?? {})
    .filter((key) => NAME_KEY.test(key))
    .map((key) => items.map(({ fields }) => ({ id: toText(fields[key] ?? null), fields })));
  return [items, ...renamed.filter((named) => new Set(named.map(({ id }) => id)).size === items.length)];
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
