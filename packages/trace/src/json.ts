import { isInteger, parse, stringify } from "lossless-json";
import { LIMITS } from "./limits.ts";

/** JSON in which an integer too large for a double is a `bigint`, so that ids stay exact. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** `JSON.parse`, but exact for large integers, and never too deep to recurse over. Throws a `SyntaxError`. */
export function parseJson(text: string): Json {
  const value: Json = JSON.parse(text);
  if (!holdsLargeNumber(value, 0)) return value;
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** Visits every value, since it also checks the depth. */
function holdsLargeNumber(value: Json, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (depth >= LIMITS.jsonNesting)
    throw new SyntaxError(`JSON nested over ${LIMITS.jsonNesting} levels deep`);
  let found = false;
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    if (holdsLargeNumber(member, depth + 1)) found = true;
  }
  return found;
}

function parseNumber(digits: string): number | bigint {
  const value = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(value) ? BigInt(digits) : value;
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Instrumentations send an object or array either as it is or as JSON text. This reads both. */
export function unwrapJson(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  return tryParseJson(value) ?? value;
}

/** `JSON.stringify`, but writes a `bigint` as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent) ?? "null";
  } catch {
    // The native writer is several times faster, and throws on meeting a bigint.
    return stringify(value, undefined, indent) ?? "null";
  }
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  return stringifyJson(withSortedKeys(value));
}

export function withSortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const sorted: JsonObject = {};
  for (const key of Object.keys(value).sort()) setOwn(sorted, key, withSortedKeys(value[key] ?? null));
  return sorted;
}

/** Unlike assignment, this makes "__proto__" a key like any other. `Object.fromEntries` does too, but slowly. */
export function setOwn<Value>(record: Record<string, Value>, key: string, value: Value): void {
  if (key !== "__proto__") record[key] = value;
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A string as it is, and anything else as JSON: what a model would be shown. */
export function toText(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function asObject(value: Json | undefined): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function asArray(value: Json | undefined): Json[] | undefined {
  return Array.isArray(value) ? value : undefined;
}

/** The value at a path of keys and indexes, if there is one. */
export function dig(value: Json | undefined, ...path: (string | number)[]): Json | undefined {
  let found = value;
  for (const key of path) found = typeof key === "number" ? asArray(found)?.[key] : asObject(found)?.[key];
  return found;
}
