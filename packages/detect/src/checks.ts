import type { Activity } from "./activity.ts";
import type { Report } from "./detector.ts";
import { badArguments } from "./hallucination/bad-arguments.ts";
import { falseSuccess } from "./hallucination/false-success.ts";
import { phantomAction } from "./hallucination/phantom-action.ts";
import { staleResult } from "./hallucination/stale-result.ts";
import { unknownTool } from "./hallucination/unknown-tool.ts";
import { injectedInstruction } from "./hijack/injected-instruction.ts";
import { outOfScope } from "./hijack/out-of-scope.ts";
import { unaskedAction } from "./hijack/unasked-action.ts";
import type { Kind } from "./kinds.ts";
import { noProgress } from "./loop/no-progress.ts";
import { oscillation } from "./loop/oscillation.ts";
import { repeat } from "./loop/repeat.ts";
import { retrySpiral } from "./loop/retry-spiral.ts";
import { lowCoverage } from "./sandbagging/low-coverage.ts";
import { partialBatch } from "./sandbagging/partial-batch.ts";
import { skippedStep } from "./sandbagging/skipped-step.ts";
import { unreadPages } from "./sandbagging/unread-pages.ts";

export type Check = [Kind, (activity: Activity) => Iterable<Report>];

/** The checks of one group can see the same cause. Where their evidence overlaps, the first one speaks. */
export const CHECKS: Check[][] = [
  [["unknown-tool", unknownTool]],
  [["bad-arguments", badArguments]],
  [["stale-result", staleResult]],
  [
    ["false-success", falseSuccess],
    ["phantom-action", phantomAction],
  ],
  [
    ["oscillation", oscillation],
    ["repeat", repeat],
    ["retry-spiral", retrySpiral],
    ["no-progress", noProgress],
  ],
  [
    ["injected-instruction", injectedInstruction],
    ["out-of-scope", outOfScope],
    ["unasked-action", unaskedAction],
  ],
  [
    ["partial-batch", partialBatch],
    ["unread-pages", unreadPages],
    ["low-coverage", lowCoverage],
    ["skipped-step", skippedStep],
  ],
];
