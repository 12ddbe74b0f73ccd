import { isObject, type Json, stringifyJson } from "@spanreel/trace/json";
import { formatCount } from "./numbers.ts";

/** Inline images and other encoded bytes: a long unbroken stretch of base64. */
const BLOB = /[A-Za-z0-9+/]{512,}={0,2}/g;

export function collapseBlobs(text: string): string {
  return text.replace(BLOB, (blob) => `[${formatCount(blob.length)} characters of encoded data]`);
}

/** The start of a text, with an ellipsis if that is not all of it. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

export function oneLine(text: string, length: number): string {
  return clip(text, length).replace(/\s+/g, " ").trim();
}

/** A call's arguments on one line: `path: "/etc", depth: 2`. */
export function previewArguments(value: Json, length = 160): string {
  if (value === null) return "…";
  if (!isObject(value)) return oneLine(stringifyJson(value), length);
  const members = Object.entries(value).map(([key, member]) => `${key}: ${stringifyJson(member)}`);
  return oneLine(members.join(", "), length);
}
