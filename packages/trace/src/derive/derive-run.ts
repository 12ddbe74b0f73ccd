import { Attr } from "../attributes.ts";
import { type SpanFacts, textAt } from "../dialects/facts.ts";
import type { JsonObject } from "../json.ts";
import { textOf } from "../message.ts";
import { readMessages } from "../messages/messages.ts";
import { costOf } from "../prices/cost.ts";
import type { PriceOverrides } from "../prices/overrides.ts";
import type { Run } from "../run.ts";
import { type Span, toMillis } from "../span.ts";
import type { Step } from "../step.ts";
import { declaredIn, findingsIn } from "./declared.ts";
import { outcomeOf } from "./outcome.ts";
import { baseOf } from "./span-steps.ts";
import { transcriptOf } from "./steps.ts";
import { type Totals, totalsOf } from "./totals.ts";
import { type SpanNode, spanTree } from "./tree.ts";
import { excludesCache, usageOf } from "./usage.ts";
import { hasContent, warningsOf } from "./warnings.ts";

export interface DeriveOptions {
  /** No more spans are expected, so a run that has not ended is abandoned. */
  silent?: boolean;
  prices?: PriceOverrides;
}

/** What the spans of one trace mean. Their order, and any repeats among them, make no difference. */
export function deriveRun(spans: readonly Span[], options: DeriveOptions = {}): Run {
  return runOfTree(spanTree(spans), options);
}

export function runOfTree(nodes: readonly SpanNode[], { silent = false, prices }: DeriveOptions = {}): Run {
  const real = nodes.filter(({ standIn }) => !standIn);
  const transcript = transcriptOf(nodes, prices);
  const outermost = transcript.own.find(({ facts }) => facts.role === "agent");
  const agent = transcript.agent ?? outermost;
  const steps = withTask(transcript.steps, [outermost, agent]);
  const firstCall =
    steps.find((step) => step.type === "model" && step.subAgent === null) ??
    steps.find((step) => step.type === "model");
  const resource = real[0]?.span.source.resource ?? {};
  const first = (fact: "agent" | "agentVersion" | "userId" | "conversationId"): string | undefined =>
    agent?.facts[fact] ??
    (fact.startsWith("agent") ? transcript.own : nodes).find(({ facts }) => facts[fact])?.facts[fact];
  const merged = (fact: "metadata" | "scores"): JsonObject =>
    Object.fromEntries(
      nodes
        .filter(({ facts }) => facts[fact])
        .reverse()
        .flatMap(({ facts }) => Object.entries(facts[fact] ?? {})),
    );
  const outcome = outcomeOf(nodes, transcript, silent);
  return {
    id: real[0]?.span.traceId ?? "",
    externalId: textAt(agent?.span.attributes ?? {}, Attr.externalId) ?? null,
    ...outcome,
    ...(outcome.status === "ok" && outcome.answer === null && !hasContent(steps) && { unchecked: true }),
    agent: first("agent") ?? (textAt(resource, "service.name")?.replace(/^unknown_service.*/s, "") || null),
    agentVersion: first("agentVersion") ?? textAt(resource, "service.version") ?? null,
    model: (firstCall?.type === "model" ? firstCall.model : null) ?? agent?.facts.model ?? null,
    userId: first("userId") ?? textAt(resource, "user.id") ?? null,
    conversationId: first("conversationId") ?? null,
    metadata: merged("metadata"),
    scores: numbersIn(merged("scores")),
    demo: nodes.some(({ span }) => span.attributes[Attr.demo] === true),
    ...timesOf(real),
    spanCount: real.length,
    history: transcript.history,
    task: taskOf(steps),
    steps,
    ...(firstCall ? totalsOf(steps) : reportedTotals(outermost?.facts, prices)),
    declared: declaredIn(nodes),
    reportedFindings: findingsIn(nodes, steps),
    warnings: warningsOf(nodes, steps),
  };
}

type Agents = readonly (SpanNode | undefined)[];

function taskOf(steps: readonly Step[]): string | null {
  const turns = steps.filter((step) => step.type === "user");
  return (turns.find(({ subAgent }) => subAgent === null) ?? turns[0])?.text ?? null;
}

/** Where no model call shows the task, the agent's span may. */
function withTask(steps: Step[], agents: Agents): Step[] {
  if (steps.some((step) => step.type === "user" && step.subAgent === null)) return steps;
  for (const agent of agents) {
    const text = textOf(
      readMessages(agent?.facts.input)
        .filter(({ role }) => role === "user")
        .slice(-1),
    );
    if (agent && text) return [{ ...baseOf(agent.span, null), endedAt: null, type: "user", text }, ...steps];
  }
  return steps;
}

function timesOf(nodes: readonly SpanNode[]): Pick<Run, "startedAt" | "endedAt"> {
  let [start, end] = [0n, 0n];
  for (const { span } of nodes) {
    if (span.startTime === 0n) continue;
    if (start === 0n || span.startTime < start) start = span.startTime;
    for (const time of [span.startTime, span.endTime]) if (time > end) end = time;
  }
  return { startedAt: toMillis(start), endedAt: toMillis(end) };
}

/** An agent's own totals count only when there are no model calls, whose sum they would repeat. */
function reportedTotals(facts: SpanFacts = {}, prices?: PriceOverrides): Totals {
  const usage = usageOf(facts, excludesCache(facts));
  return {
    usage,
    costUsd: costOf({ model: facts.model ?? null, provider: facts.provider ?? null, usage }, prices),
  };
}

function numbersIn(scores: JsonObject): Record<string, number> {
  return Object.fromEntries(
    Object.entries(scores).flatMap(([name, score]) =>
      typeof score === "boolean" || Number.isFinite(score) ? [[name, Number(score)]] : [],
    ),
  );
}
