import { Attr } from "../attributes.ts";
import { textAt } from "../dialects/facts.ts";
import { partsOf, textOf } from "../message.ts";
import { readMessages } from "../messages/messages.ts";
import { type Run, STOP_REASONS } from "../run.ts";
import { StatusCode } from "../span.ts";
import { type Ending, endingOf } from "./ending.ts";
import { failureOf } from "./span-steps.ts";
import type { Transcript } from "./steps.ts";
import { isEntry, type SpanNode } from "./tree.ts";

type Status = Pick<Run, "status" | "stopReason" | "statusMessage">;

const OK: Status = { status: "ok", stopReason: null, statusMessage: null };

/** How a run ended, and its answer: as its spans state them, or else as its last steps show. */
export function outcomeOf(
  nodes: readonly SpanNode[],
  transcript: Transcript,
  silent: boolean,
): Status & Pick<Run, "answer"> {
  const outermost = transcript.own.find(({ facts }) => facts.role === "agent");
  const stated = statedAnswer([transcript.agent, outermost], transcript);
  // Our runtime says when it stops short, and what its answer is.
  const isRuntime = transcript.own.some(
    ({ facts, span }) => facts.role === "start" && Attr.order in span.attributes,
  );
  const ending = endingOf(transcript.steps, transcript.lastCall);
  const isDeclared = outermost !== undefined && Attr.order in outermost.span.attributes;
  const shown = isRuntime ? transcript.lastReply : ending.answer;
  const answer = isDeclared ? (stated ?? shown) : (shown ?? stated);

  const ends = endsOf(nodes, outermost, transcript);
  if (ends.length === 0) return { ...OK, status: silent ? "abandoned" : "running", answer };
  const isFinished = isDeclared && outermost.span.status.code === StatusCode.ok;
  const isExcused = isRuntime || isFinished || (stated !== null && ending.answer === null);
  return { ...(statedStatus(ends) ?? (isExcused ? OK : shownStatus(ending, transcript))), answer };
}

/**
 * The spans whose end is the run's, the agent's first. There are none while it is going. The trace's root may
 * belong to another service, so a span that holds every step will do.
 */
function endsOf(nodes: readonly SpanNode[], agent: SpanNode | undefined, transcript: Transcript): SpanNode[] {
  const root = nodes.find(({ span, standIn }) => span.parentSpanId === null && !standIn);
  if (!root && !transcript.enclosed) return [];
  // A tool's server has a remote parent too, and ends long before the agent that called it.
  const entry = transcript.lastCall ? nodes.find((node) => !node.parent && isEntry(node)) : undefined;
  return [agent?.standIn ? undefined : agent, root ?? entry].filter((node) => node !== undefined);
}

function statedStatus(ends: readonly SpanNode[]): Status | undefined {
  const stopped = ends.find(({ span }) => Attr.stopReason in span.attributes)?.span.attributes;
  const stopReason = STOP_REASONS.find((reason) => reason === stopped?.[Attr.stopReason]);
  if (stopped && stopReason) {
    return { status: "stopped", stopReason, statusMessage: textAt(stopped, Attr.stopMessage) ?? null };
  }
  return errorStatus(ends);
}

/** An agent may crash inside a request that catches the error. */
function shownStatus({ shortfall }: Ending, { lastAgent }: Transcript): Status {
  return shortfall ? (errorStatus(lastAgent ? [lastAgent] : []) ?? shortfall) : OK;
}

function errorStatus(nodes: readonly SpanNode[]): Status | undefined {
  const error = nodes.map(({ span, facts }) => failureOf(span, facts)).find((message) => message !== null);
  return error === undefined
    ? undefined
    : { status: "error", stopReason: null, statusMessage: error || null };
}

/** Some frameworks give as an agent's output whatever its model last wrote, even a thought beside a call. */
function statedAnswer(
  agents: readonly (SpanNode | null | undefined)[],
  { steps }: Transcript,
): string | null {
  for (const agent of agents) {
    const output = readMessages(agent?.facts.output, "assistant");
    const text = textOf(output);
    if (!agent || text === null) continue;
    if (Attr.order in agent.span.attributes) return text;
    const isThought =
      partsOf(output, "tool_call").length > 0 ||
      steps.some((step) => step.type === "model" && step.calls.length > 0 && step.text === text);
    if (!isThought) return text;
  }
  return null;
}
