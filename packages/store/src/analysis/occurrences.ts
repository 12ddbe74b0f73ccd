import { type FailMode, type Finding, modesOf, type Summary, toolInTitle } from "@spanreel/trace";
import { QUIET_MS } from "../alerts/incident-alerts.ts";
import { idOf, storable, toKey } from "../text.ts";
import type { Analysis, Claimed } from "./analysis.ts";

export const MARKED_WRONG = "marked-wrong";

/** A finding, or a person's mark, that counts towards an incident. */
export interface Occurrence {
  traceId: string;
  id: string;
  incidentId: string;
  mode: FailMode | null;
  kind: string;
  agent: string | null;
  tool: string | null;
  fix: string | null;
  message: string;
  time: Date;
  /** The latest that it can have happened. If that is after its incident was resolved, it has come back. */
  endedAt: Date;
  /** Its run has not ended. */
  running: boolean;
  /** From when it may raise an alert. Null while later spans could undo it. */
  settlesAt: Date | null;
  demo: boolean;
  wastedCostUsd: number;
  detectorsVersion: number;
}

/** The same for as long as its first evidence is, so that marks and alerts outlive another analysis. */
export function findingId(traceId: string, { kind, spanIds, tool }: Finding): string {
  return idOf(traceId, kind, spanIds[0] ?? null, tool);
}

export function incidentIdOf(agent: string | null, { kind, tool }: Finding): string {
  return idOf(agent && toKey(agent), toKey(kind), tool && toKey(tool));
}

export function isMarkedWrong({ marks }: Claimed): boolean {
  return marks?.some(isWrongRun) ?? false;
}

export function isWrongRun({ subject, verdict }: { subject: string; verdict: string }): boolean {
  return subject === "run" && verdict === "wrong";
}

/** Gives a test for the findings that a person has marked as wrong. */
export function falseAlarmsOf({
  id,
  marks,
}: {
  id: string;
  marks: { subject: string; verdict: string }[] | null;
}): (finding: Finding) => boolean {
  const wrong = new Set(marks?.flatMap(({ subject, verdict }) => (verdict === "wrong" ? subject : [])));
  return (finding) => wrong.size > 0 && wrong.has(findingId(id, finding));
}

/** A false alarm stays in the summary, where its mark can be taken back, but flags nothing. */
export function withFalseAlarmsMarked(
  summary: Summary,
  isFalseAlarm: (finding: Finding) => boolean,
): Summary {
  const findings = summary.findings.map(
    ({ falseAlarm, ...finding }): Finding =>
      isFalseAlarm(finding) ? { ...finding, falseAlarm: true } : finding,
  );
  return { ...summary, findings, modes: modesOf(findings) };
}

/** False alarms count in no filter or incident, and in no figure but their rule's own. */
export function withoutFalseAlarms(
  analysis: Analysis,
  isFalseAlarm: (finding: Finding) => boolean,
): Analysis {
  const findings = analysis.summary.findings.filter((finding) => !isFalseAlarm(finding));
  return { ...analysis, summary: { ...analysis.summary, findings, modes: modesOf(findings) } };
}

export function occurrencesOf(
  trace: Claimed,
  { run, summary, lasting, detectorsVersion }: Analysis,
  time: Date,
): Occurrence[] {
  const agent = run.agent && toKey(run.agent);
  const running = run.status === "running";
  const quietAt = new Date(trace.lastSeenAt.getTime() + QUIET_MS);
  const common = { traceId: trace.id, agent, time, running, demo: run.demo, detectorsVersion };
  const occurrences = new Map<string, Occurrence>();

  for (const finding of summary.findings) {
    const id = findingId(trace.id, finding);
    if (finding.recovered) continue;
    const [kind, named] = [toKey(finding.kind), toolInTitle(finding)];
    const incidentId = incidentIdOf(run.agent, finding);
    // An incident counts runs, so a further finding of the same one adds only its waste.
    const earlier = occurrences.get(incidentId);
    if (earlier) earlier.wastedCostUsd += finding.wastedCostUsd ?? 0;
    else
      occurrences.set(incidentId, {
        ...common,
        id,
        kind,
        tool: named && toKey(named),
        mode: finding.mode,
        incidentId,
        fix: storable(finding.fix),
        message: storable(finding.message),
        wastedCostUsd: finding.wastedCostUsd ?? 0,
        endedAt: new Date(run.endedAt ?? time),
        settlesAt: running && !lasting.has(finding) ? null : quietAt,
      });
  }

  const mark = trace.marks?.find(isWrongRun);
  if (!mark || occurrences.size > 0) return [...occurrences.values()];
  const message = mark.reason ?? "Marked as wrong.";
  const incidentId = idOf(agent, MARKED_WRONG, message.trim().toLowerCase());
  return [
    {
      ...common,
      id: "run",
      incidentId,
      mode: null,
      kind: MARKED_WRONG,
      tool: null,
      fix: null,
      message,
      wastedCostUsd: 0,
      endedAt: new Date(mark.at),
      settlesAt: new Date(mark.at),
    },
  ];
}
