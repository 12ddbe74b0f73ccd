import { type Attempt, canonicalJson, isObject } from "@spanreel/trace";

/** Arguments in which a model explains itself, in new words each time. */
const COMMENTARY = /^(?:reason(?:ing)?|thoughts?|explanation|rationale)$/;
const CLOCK = /\dT\d\d:\d\d:[\d.]+|\b\d\d:\d\d:\d\d[.,]\d+|\b\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds)\b/g;
const STAMP =
  /"(?:(?:request|req|trace|correlation)[_-]?id|timestamp|took\w*|latency\w*|\w+_ms)": ?(?:"[^"]{0,64}"|[\d.]+)/gi;
const REFERENCE = /\b(?:trace|request|ref(?:erence)?)(?:[ _-]?id)?\W{1,3}[\w-]{0,64}\d[\w-]{0,64}/gi;

/** Equal for two calls that ask one tool for the same thing. */
export function keyOf({ name, arguments: args }: Attempt): string {
  const fields = isObject(args) ? args : {};
  const isCommentary = (key: string): boolean =>
    COMMENTARY.test(key) || (key === "description" && "command" in fields);
  const kept = Object.entries(fields).filter(([key]) => !isCommentary(key));
  return `${name}\n${canonicalJson(kept.length > 0 ? Object.fromEntries(kept) : args)}`;
}

/** A result without what differs in every reply of a service, whatever it says. A clock's reply keeps its time. */
export function gistOf(result: string, failed: boolean): string {
  if (/^"?[\dTZ:.+ -]+"?$/.test(result)) return result;
  const gist = result.replace(STAMP, "").replace(CLOCK, "");
  return failed ? gist.replace(REFERENCE, "") : gist;
}
