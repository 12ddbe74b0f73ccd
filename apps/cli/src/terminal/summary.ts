import { clip } from "@spanreel/detect/wording";
import { type Finding, plural, type Summary } from "@spanreel/trace";
import colors from "picocolors";
import { printable } from "./text.ts";

/** A run in a few lines: its verdict and task, its counts, and then each finding. */
export function formatSummary(summary: Summary, { verbose = false } = {}): string {
  const lines = [
    `${verdictOf(summary)} ${printable(clip(summary.task ?? "(no task recorded)", 90))}`,
    colors.dim(`  ${printable(factsOf(summary).join(" · "))}`),
    ...(summary.statusMessage ? [`  ${printable(summary.statusMessage)}`] : []),
    ...summary.findings.flatMap(formatFinding),
    ...(summary.shadowFindings ?? []).map(({ kind, message }) =>
      colors.dim(`  ${printable(kind)} (in shadow): ${printable(message)}`),
    ),
    ...summary.warnings.map((warning) => colors.yellow(`  ${printable(warning)}`)),
    ...(verbose ? summary.cannotTell : []).map(({ kind, reason }) =>
      colors.dim(`  cannot tell ${printable(`${kind}: ${reason}`)}`),
    ),
  ];
  return lines.join("\n");
}

function verdictOf(summary: Summary): string {
  const remark = remarkOn(summary);
  if (summary.modes.length > 0) return colors.red(`✗ ${[...summary.modes, remark ?? []].flat().join(", ")}`);
  if (remark) return colors.yellow(`! ${remark}`);
  return summary.unchecked ? colors.yellow("? not checked") : colors.green("✓ ok");
}

/** Null for a run that ended with an answer. */
function remarkOn({ status, stopReason, outcome }: Summary): string | null {
  if (stopReason === "incomplete" && outcome === "unfinished") return "unfinished";
  if (status !== "ok") return stopReason ? `${status} (${stopReason})` : status;
  return outcome === "gave-up" ? "gave up" : outcome === "unfinished" ? outcome : null;
}

function factsOf(summary: Summary): string[] {
  const { inputTokens, outputTokens, costUsd, toolErrors } = summary;
  const hasUsage = inputTokens !== null && outputTokens !== null;
  return [
    summary.id,
    summary.agent,
    summary.model,
    plural(summary.modelCalls, "model call"),
    plural(summary.toolCalls, "tool call") + (toolErrors > 0 ? ` (${toolErrors} failed)` : ""),
    hasUsage && plural(inputTokens + outputTokens, "token"),
    hasUsage && (costUsd === null ? "unpriced" : `$${costUsd.toFixed(4)}`),
  ].filter((fact) => typeof fact === "string");
}

function formatFinding({ kind, message, fix, recovered, remarks = [] }: Finding): string[] {
  const label = recovered ? colors.dim(`${printable(kind)} (recovered)`) : colors.bold(printable(kind));
  const notes = recovered ? [] : [...remarks, fix && `Fix: ${fix}`].filter(Boolean);
  return [`  ${label}: ${printable(message)}`, ...notes.map((note) => colors.dim(`    ${printable(note)}`))];
}
