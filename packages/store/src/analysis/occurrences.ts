import { type FailMode, type Finding, modesOf, type Run, type Summary, toolInTitle } from "@spanreel/trace";
import { QUIET_MS } from "../alerts/incident-alerts.ts";
import { conditionOf, meets } from "../scores/condition.ts";
import { allScores, valuesOf } from "../scores/score.ts";
import { idOf, storable, toKey } from "../text.ts";
import type { Analysis, Claimed } from "./analysis.ts";

export const MARKED_WRONG = "marked-wrong";
export const FEEDBACK = "feedback";

/** A finding, a person's mark or a bad score, that counts towards an incident. */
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

  const mark = occurrences.size === 0 && trace.marks?.find(isWrongRun);
  const complaints = [...(mark ? [complaintOfMark(mark)] : []), ...complaintsOfScores(trace, run)];
  return [
    ...occurrences.values(),
    ...complaints.map(({ cause, at = run.endedAt ?? time, ...complaint }) => ({
      ...common,
      ...complaint,
      incidentId: idOf(agent, complaint.kind, cause),
      mode: null,
      fix: null,
      wastedCostUsd: 0,
      endedAt: new Date(at),
      settlesAt: new Date(at),
    })),
  ];
}

/** Someone's word that a run went wrong. Those of one agent with the same `cause` make one incident. */
interface Complaint extends Pick<Occurrence, "id" | "kind" | "tool" | "message"> {
  cause: string;
  at: string | undefined;
}

function complaintOfMark({ reason, at }: { reason: string | null; at: string }): Complaint {
  const message = reason ?? "Marked as wrong.";
  return { id: "run", kind: MARKED_WRONG, tool: null, message, cause: message.trim().toLowerCase(), at };
}

/** The rule stands in the place of a tool, as what its incident is known by. */
function complaintsOfScores({ scores, scoreRules }: Claimed, run: Run): Complaint[] {
  const given = Object.entries(allScores(run, scores));
  const rules = new Set(scoreRules.flatMap(({ when, incident }) => (incident ? when : [])));
  return [...rules].flatMap((when) => {
    const [name, score] =
      given.find((entry) => meets(conditionOf(when), valuesOf(Object.fromEntries([entry])))) ?? [];
    if (!score) return [];
    const message = storable(
      `${name} is ${score.value}${score.comment ? `: “${score.comment.slice(0, 500)}”` : "."}`,
    );
    return {
      id: idOf(FEEDBACK, when),
      kind: FEEDBACK,
      tool: when,
      message,
      cause: when,
      at: score.createdAt ?? undefined,
    };
  });
}
