import { asObject, isObject, type Json } from "@spanreel/trace";
import { isSafeToRepeat } from "../tools/tool.ts";
import type { HealRule } from "./rule.ts";

const PASSING = new Set<string | null>(["timeout", "rate-limit", "network"]);
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
const FEWEST_WORDS = 2;

/** A write is never retried unless it is declared idempotent: it may have gone through. */
export const retry: HealRule = ({ tool, call, error, attempt }) => {
  const wait = error.retryAfterMs ?? FIRST_WAIT_MS * 4 ** (attempt - 1);
  if (!PASSING.has(error.errorClass) || !isSafeToRepeat(tool) || wait > LONGEST_WAIT_MS) return undefined;
  return async ({ sleep }) => {
    await sleep(wait);
    return call.arguments;
  };
};

/** Only for a search in words: half of an SQL query is another query. */
export const shortenQuery: HealRule = ({ tool, call, error }) => {
  const args = asObject(call.arguments);
  const words = typeof args?.query === "string" ? args.query.trim().split(/\s+/) : [];
  const isSearch = tool.effect === "read" && (tool.role === "web" || /search/i.test(tool.name));
  if (error.errorClass !== "timeout" || !isSearch || words.length <= FEWEST_WORDS) return undefined;
  return () => ({
    ...args,
    query: words.slice(0, Math.max(FEWEST_WORDS, Math.ceil(words.length / 2))).join(" "),
  });
};

/** Small models wrap values in spaces or a second pair of quotation marks. */
export const tidyArguments: HealRule = ({ tool, call: { arguments: args }, error }) => {
  const mayHelp = error.errorClass === "bad-arguments" || error.errorClass === "not-found";
  if (!mayHelp || tool.effect !== "read" || !isObject(args)) return undefined;
  const changes = Object.entries(args).flatMap(([key, value]) => {
    const tidy = typeof value === "string" ? value.trim().replace(/^(["'`])(.*)\1$/, "$2") : value;
    return tidy === value ? [] : [[key, tidy]];
  });
  return changes.length > 0 ? (): Json => ({ ...args, ...Object.fromEntries(changes) }) : undefined;
};
