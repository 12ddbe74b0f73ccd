import { hash } from "node:crypto";
import { asArray, canonicalJson, isObject, type Json, type JsonObject, stringifyJson } from "../json.ts";
import type { Attributes, AttributeValue } from "../span.ts";
import { UserError } from "../user-error.ts";

/** The objects in a list that a format may leave out. */
export function objectsIn(value: Json | undefined): JsonObject[] {
  return asArray(value)?.filter(isObject) ?? [];
}

/** A list without which a record would be misread. */
export function listAt(record: JsonObject, key: string): JsonObject[] {
  const list = asArray(record[key]);
  if (!list) throw new UserError(`"${key}" is not a list`);
  if (list.every(isObject)) return list;
  throw new UserError(
    `entry ${list.findIndex((entry) => !isObject(entry)) + 1} of "${key}" is not an object`,
  );
}

/** 32 hex digits, which are the same for the same values. */
export function digestOf(...values: Json[]): string {
  return hash("sha256", canonicalJson(values)).slice(0, 32);
}

/** Another product's id as one of ours. One of the right length is kept, so that people can search for it. */
export function hexId(id: string, digits: 16 | 32): string {
  const bare = id.replaceAll("-", "").toLowerCase();
  const fits = bare.length === digits && /^0*[1-9a-f][\da-f]*$/.test(bare);
  return fits ? bare : digestOf(id).slice(0, digits);
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:?\d\d)?$/;
const LAST_NANOSECOND = 2n ** 63n - 1n;

/** Nanoseconds since 1970, or 0. Takes ISO 8601, which is UTC unless it says, and seconds or milliseconds. */
export function timeOf(value: Json | undefined): bigint {
  const [, day, clock, fraction = "", zone = "Z"] = (typeof value === "string" && ISO_TIME.exec(value)) || [];
  const counted = typeof value === "number" ? value * (value < 1e11 ? 1e6 : 1e3) : Number.NaN;
  const micros = day ? Date.parse(`${day}T${clock}${zone}`) * 1e3 : counted;
  if (!Number.isFinite(micros) || micros < 0) return 0n;
  const nanos = BigInt(Math.round(micros)) * 1000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
  return nanos <= LAST_NANOSECOND ? nanos : 0n;
}

export function matches(pattern: RegExp, value: Json | undefined): boolean {
  return typeof value === "string" && pattern.test(value);
}

/** A number, which may be written as text. 0 for a field that is left out, and NaN for any other value. */
export function numberIn(value: Json | undefined): number {
  return typeof value === "object" && value !== null ? Number.NaN : Number(value ?? 0);
}

export function jsonText(value: Json | undefined): string | undefined {
  return value === undefined || value === null ? undefined : stringifyJson(value);
}

export type MaybeAttributes = Record<string, AttributeValue | undefined>;

export function known(attributes: MaybeAttributes): Attributes {
  const kept: Attributes = {};
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) kept[key] = value;
  }
  return kept;
}

/** The fields that have a plain value, or undefined if none has: metadata to filter and pair runs by. */
export function scalarsIn(fields: Record<string, Json | undefined>): JsonObject | undefined {
  const scalars = Object.entries(fields).filter(
    (field): field is [string, Json] =>
      field[1] !== undefined && field[1] !== "" && typeof field[1] !== "object",
  );
  return scalars.length > 0 ? Object.fromEntries(scalars) : undefined;
}

export function latest(times: readonly bigint[]): bigint {
  let last = 0n;
  for (const time of times) if (time > last) last = time;
  return last;
}
