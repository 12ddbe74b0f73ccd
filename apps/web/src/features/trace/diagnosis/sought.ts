import { incidentIdOf } from "@spanreel/store/analysis/occurrences";
import type { TraceFilters } from "@spanreel/store/summaries/filters";
import { type Finding, isStanding, type Summary } from "@spanreel/trace";

/** Puts first the findings of the incident, kind or fail mode that the reader came for, and false alarms last. */
export function withSoughtFirst(summary: Summary, { incident, kind, mode }: TraceFilters): Summary {
  function rankOf(finding: Finding): number {
    if (!isStanding(finding)) return finding.falseAlarm ? 4 : 3;
    if (incident === incidentIdOf(summary.agent, finding)) return 0;
    if (kind === finding.kind) return 1;
    return mode === finding.mode ? 2 : 3;
  }
  return { ...summary, findings: summary.findings.toSorted((a, b) => rankOf(a) - rankOf(b)) };
}
