import { isAttempt, toText } from "@spanreel/trace";
import { releaseIdsOf } from "../releases/release.ts";
import { type LabelName, label, searchable } from "../summaries/labels.ts";
import { unescaped, userTurnsOf } from "../summaries/step-texts.ts";
import { storable } from "../text.ts";
import type { Analysis, Claimed } from "./analysis.ts";
import { isMarkedWrong, type Occurrence } from "./occurrences.ts";

const MAX_LABELS = 1000;
/** How much of each piece of a run, and of them all, is indexed. A deep search reads the rest. */
const SEARCHED = { turn: 20_000, turns: 100_000, answer: 4000, call: 500, others: 100_000 };

export function labelsOf(
  trace: Claimed,
  { run, summary, links, promptId }: Analysis,
  occurrences: Occurrence[],
): string[] {
  const values: Partial<Record<LabelName, (string | boolean | null)[]>> = {
    flagged: [summary.modes.length > 0],
    mode: summary.modes,
    kind: summary.findings.filter(({ recovered }) => !recovered).map(({ kind }) => kind),
    shadow: summary.shadowFindings?.map(({ kind }) => kind) ?? [],
    status: [run.status],
    outcome: [summary.outcome ?? null],
    agent: [run.agent ?? ""],
    version: [run.agentVersion],
    release: releaseIdsOf(run, promptId),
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
  const labels: string[] = [];
  for (const [name, all] of Object.entries(values))
    for (const value of all.length > 1 ? [...new Set(all)].slice(0, MAX_LABELS) : all)
      if (value !== null) labels.push(label(name as LabelName, value));
  return labels;
}

export function searchTextOf({ run, failedCalls }: Analysis): string {
  const turns = new Set([run.task, ...userTurnsOf(run)].map((turn) => turn?.slice(0, SEARCHED.turn)));
  const others = new Set([run.id, run.externalId, run.answer?.slice(0, SEARCHED.answer), run.statusMessage]);
  for (const step of run.steps) {
    if (step.type !== "tool" && step.type !== "guard") continue;
    others.add(step.name).add(unescaped(toText(step.arguments ?? "").slice(0, SEARCHED.call)));
    const error = (step.type === "guard" ? step.message : failedCalls.has(step) && step.result) || "";
    others.add(error.slice(0, SEARCHED.call)).add(unescaped(error.slice(0, SEARCHED.call)));
  }
  const joined = (pieces: Iterable<string | null | undefined>, most: number): string =>
    [...pieces].filter(Boolean).join("\n").slice(0, most);
  return storable(searchable(`${joined(turns, SEARCHED.turns)}\n${joined(others, SEARCHED.others)}`));
}
