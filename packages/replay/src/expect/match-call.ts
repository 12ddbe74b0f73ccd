import { canonicalJson, composed, isObject, type Json, type RequestedCall, toText } from "@spanreel/trace";
import { type CallPattern, isMatcher } from "../golden/schemas.ts";

type Named = Pick<RequestedCall, "name" | "arguments">;

export function matchesCall(pattern: CallPattern, call: Named): boolean {
  if (typeof pattern === "string") return pattern === call.name;
  const given = isObject(call.arguments) ? call.arguments : {};
  return (
    pattern.name === call.name &&
    Object.entries(pattern.arguments ?? {}).every(([key, wanted]) => matchesValue(wanted, given[key]))
  );
}

function matchesValue(wanted: Json, value: Json | undefined): boolean {
  if (value === undefined) return false;
  if (!isMatcher(wanted)) return canonicalJson(wanted) === canonicalJson(value);
  const text = composed(toText(value));
  return (
    text.includes(composed(String(wanted.$contains ?? ""))) &&
    new RegExp(String(wanted.$pattern ?? ""), "u").test(text)
  );
}

export function describePattern(pattern: CallPattern): string {
  return typeof pattern === "string"
    ? pattern
    : `${pattern.name}(${pattern.arguments ? toText(pattern.arguments) : ""})`;
}

/** Equal for two calls that a recording is to answer alike. */
export function callKey({ name, arguments: args }: Named, ignored: Record<string, string[]> = {}): string {
  const left = Object.hasOwn(ignored, name) ? (ignored[name] ?? []) : [];
  const kept = isObject(args)
    ? Object.fromEntries(Object.entries(args).filter(([key]) => !left.includes(key)))
    : args;
  return canonicalJson([name, kept]);
}
