import type { Step } from "../step.ts";
import type { SpanNode } from "./tree.ts";
import { hasBadCount } from "./usage.ts";

/** What a reader should know about the trace itself. */
export function warningsOf(nodes: readonly SpanNode[], steps: readonly Step[]): string[] {
  const warnings: string[] = [];
  const models = nodes.filter(({ facts }) => facts.role === "model");
  const said = steps.some(
    (step) =>
      step.type === "model" && (step.text !== null || step.calls.some((call) => call.arguments !== null)),
  );
  const answered = steps.some((step) => step.type === "model" && step.error === null);
  if (answered && !said && models.every(({ facts }) => facts.input === undefined)) {
    warnings.push(
      `Messages were not recorded, so most checks cannot tell. To record them, ${models[0]?.facts.contentSetting}.`,
    );
  }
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
