import { Attr } from "../attributes.ts";
import { textAt } from "../dialects/facts.ts";
import type { Step } from "../step.ts";
import type { SpanNode } from "./tree.ts";
import { hasBadCount } from "./usage.ts";

/** Whether the model's replies were recorded or, in a trace of tools alone, their calls. */
export function hasContent(steps: readonly Step[]): boolean {
  const calls = steps.filter((step) => step.type === "model");
  if (calls.length === 0) return steps.some((step) => "arguments" in step && step.arguments !== null);
  return calls.some(({ text, calls }) => text !== null || calls.some((call) => call.arguments !== null));
}

/** What a reader should know about the trace itself. */
export function warningsOf(nodes: readonly SpanNode[], steps: readonly Step[]): string[] {
  const warnings: string[] = [];
  const models = nodes.filter(({ facts }) => facts.role === "model");
  const answered = steps.some((step) => step.type === "model" && step.error === null);
  if (answered && !hasContent(steps) && models.every(({ facts }) => facts.input === undefined)) {
    const setting = models[0]?.facts.contentSetting;
    warnings.push(`Messages were not recorded, so most checks cannot tell. To record them, ${setting}.`);
  }
  const unread = nodes
    .map(({ span }) => textAt(span.attributes, Attr.unread))
    .filter((kind) => kind !== undefined);
  for (const step of steps) if ("unread" in step) for (const { kind } of step.unread ?? []) unread.push(kind);
  if (unread.length > 0) warnings.push(unreadWarning(unread));
  const dropped = nodes.reduce((total, { span }) => total + span.droppedAttributes, 0);
  if (dropped > 0) {
    warnings.push(
      `The exporter dropped ${dropped} attributes, so messages or token counts may be missing. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT.`,
    );
  }
  const miscounted = nodes.find(({ facts }) => hasBadCount(facts));
  if (miscounted) {
    warnings.push(
      `Span ${miscounted.span.spanId} has a token count that is not a number, so its usage is unknown.`,
    );
  }
  return warnings;
}

const MOST_KINDS = 5;

function unreadWarning(kinds: readonly string[]): string {
  const distinct = [...new Set(kinds)];
  const named = distinct.slice(0, MOST_KINDS).map((kind) => kind.slice(0, 60));
  const list = `${named.join(", ")}${distinct.length > MOST_KINDS ? " and others" : ""}`;
  return kinds.length === 1
    ? `1 part of this run was not understood, and so was not checked: ${list}. The trace's page shows it.`
    : `${kinds.length} parts of this run were not understood, and so were not checked: ${list}. The trace's page shows them.`;
}
