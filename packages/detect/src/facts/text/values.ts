import { isObject, type Json } from "@spanreel/trace";
import { normalPath } from "./paths.ts";

const MAX_NAME_LENGTH = 300;

/** The strings and numbers among some JSON, at any depth. */
export function leavesOf(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(leavesOf);
  if (isObject(value)) return Object.values(value).flatMap(leavesOf);
  return value === null || typeof value === "boolean" ? [] : [String(value)];
}

/** The ways in which a value may name an item: as it is, as any tail of its path, or as a word of a command. */
export function namesIn(value: string): string[] {
  if (value.length > MAX_NAME_LENGTH) return [];
  const words = value.includes(" ") ? value.split(" ").filter((word) => /[./\d]/.test(word)) : [];
  return [value, ...words].flatMap((name) => {
    if (!/[/\\]/.test(name)) return [name];
    const segments = normalPath(name).split("/");
    return [name, ...segments.map((_, index) => segments.slice(index).join("/"))];
  });
}

/** The values of the arguments that say what a call is aimed at. */
export function targetsOf(args: Json): string[] {
  if (!isObject(args)) return [];
  return Object.entries(args).flatMap(([key, value]) => (isIdKey(key) ? leavesOf(value) : []));
}

export function isIdKey(key: string): boolean {
  return /(?:^|[_-])(?:ids?|uuid|key|paths?|files?|filename|url|number|sku)$|[a-z](?:Ids?|ID|Path|Url)$/.test(
    key,
  );
}

/** The words and numbers of some prose, in lower case. */
export function wordsOfText(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? [];
}

/** The numbers that stand alone in some prose, as they are written. */
export function numbersIn(text: string): string[] {
  return text.match(/(?<![\w.:/-])\d+(?:[.,]\d+)*(?![\w:/-]|\.\w)/g) ?? [];
}
