import { isAttempt, toText } from "@spanreel/trace";
import { type LabelName, label, searchable } from "../summaries/labels.ts";
import { storable } from "../text.ts";
import type { Analysis, Claimed } from "./analysis.ts";
import { isMarkedWrong, type Occurrence } from "./occurrences.ts";

const MAX_LABELS = 1000;
/** How much of each piece of a run, and of them all, a search looks through. */
const SEARCHED = { task: 4000, answer: 4000, call: 500, all: 100_000 };

export function labelsOf(
  trace: Claimed,
  { run, summary, links }: Analysis,
  occurrences: Occurrence[],
): string[] {
  const values: Partial<Record<LabelName, (string | boolean | null)[]>> = {
    flagged: [summary.modes.length > 0],
    mode: summary.modes,
    kind: summary.findings.filter(({ recovered }) => !recovered).map(({ kind }) => kind),
    shadow: summary.shadowFindings?.map(({ kind }) => kind) ?? [],
    status: [run.status],
    outcome: [summary.outcome ?? null],
    agent: [run.agent],
    version: [run.agentVersion],
    user: [run.userId],
    conversation: [run.conversationId],
    demo: [run.demo],
    mark: [isMarkedWrong(trace) ? "wrong" : null],
    incident: occurrences.map(({ incidentId }) => incidentId),
    model: [run.model, ...run.steps.map((step) => (step.type === "model" ? step.model : null))],
    metadata: Object.entries(run.metadata).map(([key, value]) => `${key}=${toText(value)}`),
    tool: run.steps.filter(isAttempt).map(({ name }) => name),
    guard: run.steps.map((step) => (step.type === "guard" && step.action !== "record" ? step.rule : null)),
    heal: run.steps.map((step) => (step.type === "heal" ? step.errorClass : null)),
    link: links,
  };
  return Object.entries(values).flatMap(([name, all]) =>
    [...new Set(all)]
      .slice(0, MAX_LABELS)
      .flatMap((value) => (value === null ? [] : label(name as LabelName, value))),
  );
}

export function searchTextOf({ run, failedCalls }: Analysis): string {
  const pieces = new Set([
    run.id,
    run.externalId,
    run.task?.slice(0, SEARCHED.task),
    run.answer?.slice(0, SEARCHED.answer),
    run.statusMessage,
  ]);
  for (const step of run.steps) {
    if (step.type !== "tool" && step.type !== "guard") continue;
    pieces.add(step.name).add(
      toText(step.arguments ?? "")
        .slice(0, SEARCHED.call)
        .replaceAll("\\\\", "\\"),
    );
    if (step.type === "guard") pieces.add(step.message.slice(0, SEARCHED.call));
    else if (failedCalls.has(step)) pieces.add(step.result?.slice(0, SEARCHED.call));
  }
  return storable(searchable([...pieces].filter(Boolean).join("\n").slice(0, SEARCHED.all)));
}
