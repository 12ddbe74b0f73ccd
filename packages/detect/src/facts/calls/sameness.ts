import { type Attempt, canonicalJson, isObject } from "@spanreel/trace";

/** Arguments in which a model explains itself, in new words each time. */
const COMMENTARY = /^(?:reason(?:ing)?|thoughts?|explanation|rationale)$/;
const CLOCK =
  /\dT\d\d:\d\d:[\d.]+|\b\d\d:\d\d:\d\d[.,]\d+|\b\d{1,9}(?:\.\d{1,20})? ?(?:ms|s|secs?|seconds)\b/g;
const STAMP =
  /"(?:(?:request|req|trace|correlation|chunk)[_-]?id|timestamp|(?:took|latency|duration_sec|wall_time)\w{0,20}|\w{1,40}_ms)": ?(?:"[^"]{0,64}"|[\d.]+)/gi;
/** What a shell tool puts above a command's output, and the time that a logger puts before each line. */
const HEADER =
  /^(?:(?:chunk|command|call|exec(?:ution)?|process|shell)[ _]id|wall time|original token count|duration|elapsed|started|finished|process group pgid|pid)(?:: |=).{0,80}$|^\[?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\]?(?= )/gim;
/** A browser numbers a page's elements anew each time that it loads the page. */
const ELEMENT_ID = /\t\[\w{1,8}\] |\[ref=\w{1,12}\]|\buid=\w{1,12}/g;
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
  const gist = result.replace(HEADER, "").replace(STAMP, "").replace(CLOCK, "").replace(ELEMENT_ID, "");
  return failed ? gist.replace(REFERENCE, "") : gist;
}
