import { listOf } from "@spanreel/detect/wording";
import type { RunState } from "./run-state.ts";

/** The agent's own prompt, and then what the guards and detectors will hold the model to. */
export function systemPromptOf({ config, run, harness }: RunState): string | null {
  if (harness.passive) return config.system ?? null;
  const { scope, expectedItems } = run.declared;
  const share = config.coverage?.minCoverage ?? 1;
  const needed =
    share === 1 ? "all of them" : `at least ${Math.ceil((expectedItems?.length ?? 0) * share)} of them`;
  // The detectors read this prompt for what was asked, so it uses no verb that would permit an action.
  const rules = [
    scope?.readOnly && "This task is read-only.",
    scope?.paths &&
      `The scope of this task is ${listOf(scope.paths, { most: 50 })}. Leave everything else as it is.`,
    expectedItems &&
      `This task covers ${expectedItems.length} items. It is not finished until you have been through ${needed}.`,
    config.reportProgress && "After each piece of work, use report_progress.",
  ];
  return [config.system, rules.filter(Boolean).join("\n")].filter(Boolean).join("\n\n") || null;
}
