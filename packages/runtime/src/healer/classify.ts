import { messageOf } from "@spanreel/trace";
import { type ErrorClass, ToolError } from "../tools/tool-error.ts";

/** Tried in order, on an error's code, HTTP status, name and message. */
const SIGNS: [ErrorClass, RegExp][] = [
  ["rate-limit", /\b429\b|rate.?limit|too many requests/i],
  ["timeout", /\b(?:ETIMEDOUT|408|504)\b|timed? ?out/i],
  ["permission", /\b(?:EACCES|EPERM|EROFS|401|403)\b|permission|forbidden|unauthori[sz]ed|access denied/i],
  [
    "network",
    /\b(?:ECONN\w+|ENOTFOUND|EAI_AGAIN|EPIPE|E\w+UNREACH|502|503)\b|fetch failed|socket hang up|network/i,
  ],
  ["not-found", /\b(?:ENOENT|404)\b|not found|no such|does not exist/i],
  ["bad-arguments", /\b(?:EINVAL|400|422|ZodError)\b|invalid/i],
  ["code-error", /\b(?:Syntax|Reference|Type|Range)Error\b/],
];

export function classify(error: unknown): { errorClass: ErrorClass; retryAfterMs?: number } {
  if (ToolError.is(error)) return { errorClass: error.errorClass, retryAfterMs: error.retryAfterMs };
  const { code, status, name, cause } = Object(error);
  // A code is surer than words, which may only be part of a file's name.
  const clues = [`${code} ${status} ${Object(cause).code}`, `${messageOf(error).slice(0, 300)} ${name}`];
  const sign = clues.map((clue) => SIGNS.find(([, pattern]) => pattern.test(clue))).find(Boolean);
  return { errorClass: sign?.[0] ?? "unknown" };
}
