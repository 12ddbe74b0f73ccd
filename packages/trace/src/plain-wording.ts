import type { z } from "zod";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "keys and values",
  record: "keys and values",
};
const UNITS: Record<string, string> = { string: " character", array: " item" };

/** For zod's `safeParse`: says what is wrong as one would to a user, wherever the schema has no words of its own. */
export const PLAIN_WORDING = { error: describeIssue };

function describeIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "this is missing"
        : `expected ${TYPES[issue.expected] ?? `a ${issue.expected}`}`;
    case "too_small":
      return `expected ${issue.inclusive === false ? "more than" : "at least"} ${amount(issue.minimum, issue.origin)}`;
    case "too_big":
      return `expected ${issue.inclusive === false ? "less than" : "at most"} ${amount(issue.maximum, issue.origin)}`;
    case "invalid_value":
      return `expected ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(issue.values.map(String))}`;
    case "unrecognized_keys":
      return `unknown key "${issue.keys.join('", "')}"`;
    case "invalid_format":
      return issue.format === "url"
        ? "expected a web address, such as https://example.org"
        : "this is not in the right form";
    default:
      return "this value is not allowed";
  }
}

function amount(limit: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return `${limit.toLocaleString("en")}${unit ?? ""}${unit && Number(limit) !== 1 ? "s" : ""}`;
}
