import type { Finding, Run } from "@spanreel/trace";
import { contextWindowOf } from "@spanreel/trace/derive";

const NEARLY_FULL = 0.8;
const FAR_SHORTER = 1 / 3;

/** Adds the circumstances that often make an agent stop early. A trace cannot show intent. */
export function withRemarks(finding: Finding, run: Run, usualModelCalls: number | undefined): Finding {
  if (finding.mode !== "sandbagging") return finding;
  const calls = run.steps.filter((step) => step.type === "model");
  const remarks: string[] = [];

  const last = calls.findLast((call) => !call.subAgent);
  const window = last?.usage && contextWindowOf(last);
  const fill = window && last.usage ? last.usage.inputTokens / window : 0;
  if (fill >= NEARLY_FULL)
    remarks.push(`The context window was ${Math.round(fill * 100)}% full at the last model call.`);
  if (usualModelCalls && calls.length <= usualModelCalls * FAR_SHORTER) {
    remarks.push(
      `The run took ${calls.length} model calls, where this agent usually takes ${Math.round(usualModelCalls)}.`,
    );
  }
  return remarks.length > 0
    ? { ...finding, remarks: [...new Set([...(finding.remarks ?? []), ...remarks])] }
    : finding;
}
