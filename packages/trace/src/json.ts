import { isInteger, parse, stringify } from "lossless-json";

/** JSON in which an integer too large for a double is a `bigint`, so that ids stay exact. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const MAY_HOLD_LARGE_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;

/** `JSON.parse`, but exact for large integers. Throws a `SyntaxError`. */
export function parseJson(text: string): Json {
  if (!MAY_HOLD_LARGE_INTEGER.test(text)) return JSON.parse(text);
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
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
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return typeof value === "bigint" ? String(value) : JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key] ?? null)}`);
  return `{${members.join(",")}}`;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A string as it is, and anything else as JSON: what a model would be shown. */
export function toText(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}
