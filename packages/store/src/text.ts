import { hash } from "node:crypto";
import { composed } from "@spanreel/trace";

/** Postgres's text holds no NUL and no half of a surrogate pair. Each becomes U+FFFD. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}

const MAX_KEY_LENGTH = 200;

/** A name of any length as one that fits an index. Two names stay two keys. */
export function toKey(name: string): string {
  if (name.length <= MAX_KEY_LENGTH) return storable(name);
  return `${storable(name.slice(0, MAX_KEY_LENGTH - 17))}…${idOf(name)}`;
}

/** The same, however the name's accents were typed. */
export function toComposedKey(name: string): string {
  return toKey(composed(name));
}

/** 16 hex digits that are the same whenever the parts are. */
export function idOf(...parts: (string | number | null)[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 16);
}

/** Byte order for ASCII, which is the order of the tables' keys. */
export function compareKeys(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
