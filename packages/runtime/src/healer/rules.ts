import { findFile } from "./find-file.ts";
import { repairCode } from "./repair-code.ts";
import { retry, shortenQuery, tidyArguments } from "./retries.ts";
import type { HealRule } from "./rule.ts";

/** By strategy. The first that knows a remedy is tried. None knows one for a denied permission. */
export const HEAL_RULES: Record<string, HealRule> = {
  "tidy-arguments": tidyArguments,
  "find-file": findFile,
  "shorten-query": shortenQuery,
  retry,
  "repair-code": repairCode,
};
