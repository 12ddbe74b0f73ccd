import type { Finding, Summary } from "@spanreel/trace";
import type { Measures } from "./result.ts";

export function measureSummary(summary: Summary): Measures {
  const { inputTokens, outputTokens } = summary;
  return {
    modes: summary.modes,
    malformedCalls: countMalformed(summary.findings),
    stepCount: summary.modelCalls + summary.toolCalls,
    tokens: inputTokens === null || outputTokens === null ? null : inputTokens + outputTokens,
    costUsd: summary.costUsd,
    durationMs: summary.durationMs,
  };
}

function countMalformed(findings: readonly Finding[]): number {
  const malformed = findings.filter(({ kind }) => kind === "unknown-tool" || kind === "bad-arguments");
  return new Set(malformed.flatMap((finding) => finding.steps)).size;
}
