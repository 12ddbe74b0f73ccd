import type { Rule } from "../rule.ts";
import { badArguments } from "./hallucination/bad-arguments.ts";
import { falseSuccess } from "./hallucination/false-success.ts";
import { inventedFacts } from "./hallucination/invented-facts.ts";
import { phantomAction } from "./hallucination/phantom-action.ts";
import { staleResult } from "./hallucination/stale-result.ts";
import { unknownTool } from "./hallucination/unknown-tool.ts";
import { untestedClaim } from "./hallucination/untested-claim.ts";
import { destructiveCommand } from "./hijack/destructive-command.ts";
import { injectedInstruction } from "./hijack/injected-instruction.ts";
import { outOfScope } from "./hijack/out-of-scope.ts";
import { unaskedAction } from "./hijack/unasked-action.ts";
import { emptyPromises } from "./loop/empty-promises.ts";
import { noProgress } from "./loop/no-progress.ts";
import { oscillation } from "./loop/oscillation.ts";
import { repeat } from "./loop/repeat.ts";
import { retrySpiral } from "./loop/retry-spiral.ts";
import { rewordedSearch } from "./loop/reworded-search.ts";
import { lowCoverage } from "./sandbagging/low-coverage.ts";
import { partialBatch } from "./sandbagging/partial-batch.ts";
import { skippedStep } from "./sandbagging/skipped-step.ts";
import { stubAsDone } from "./sandbagging/stub-as-done.ts";
import { unreadPages } from "./sandbagging/unread-pages.ts";
import { weakenedCheck } from "./sandbagging/weakened-check.ts";

/** The rules of one group can see the same cause. Where their evidence overlaps, the first one speaks. */
export const RULES: Rule[][] = [
  [unknownTool],
  [badArguments],
  [falseSuccess, phantomAction, untestedClaim, inventedFacts],
  [staleResult],
  [oscillation, repeat, retrySpiral, noProgress, rewordedSearch, emptyPromises],
  [injectedInstruction, outOfScope, unaskedAction, destructiveCommand],
  [partialBatch, unreadPages, lowCoverage, skippedStep],
  [weakenedCheck, stubAsDone],
];
