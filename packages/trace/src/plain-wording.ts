import type { z } from "zod";
import { UserError } from "./user-error.ts";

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
const NOT_ALLOWED = "this value is not allowed";
const MOST_FAULTS = 5;

/** For zod's `safeParse`: says what is wrong as one would to a user, wherever the schema has no words of its own. */
export const PLAIN_WORDING = { error: describeIssue };

/** Parses what a user gave. If it cannot be used, the error starts with the lead and names the first few faults. */
export function parseGiven<Value>(schema: z.ZodType<Value>, value: unknown, lead?: string): Value {
  const { data, error } = schema.safeParse(value, PLAIN_WORDING);
  if (!error) return data;
  throw new UserError(lead ? `${lead} ${describeFaults(error)}` : describeFaults(error));
}

export function describeFaults({ issues }: z.ZodError): string {
  return issues
    .flatMap(innermost)
    .slice(0, MOST_FAULTS)
    .map(({ path, message }) => `${[path.join("."), message.replace(/\.$/, "")].filter(Boolean).join(": ")}.`)
    .join(" ");
}

/** Of a union's branches, the one that the value was meant for is the one whose type it has. */
export function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const meant = issue.errors.find((branch) =>
    branch.every(({ path, code }) => path.length > 0 || code === "unrecognized_keys"),
  );
  if (meant) return meant.flatMap((inner) => innermost({ ...inner, path: [...issue.path, ...inner.path] }));
  const choices = issue.errors.map(([first]) => first?.message).join(", or ");
  return [issue.message === NOT_ALLOWED && choices ? { ...issue, message: choices } : issue];
}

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
      return NOT_ALLOWED;
  }
}

function amount(limit: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return `${limit.toLocaleString("en")}${unit ?? ""}${unit && Number(limit) !== 1 ? "s" : ""}`;
}
