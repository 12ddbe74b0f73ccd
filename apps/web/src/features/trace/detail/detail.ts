import {
  attributeToJson,
  type JsonObject,
  type Message,
  type Run,
  type Span,
  type Step,
  toMillis,
} from "@spanreel/trace";
import { errorOf, spanTree } from "@spanreel/trace/derive";
import { readMessages } from "@spanreel/trace/messages/messages";

export interface Detail {
  /** Null for a span that is no step. */
  step: Step | null;
  index: number;
  /** For a model call: which of the agent's own it is, from 1, and what it was given. */
  modelCall: number | null;
  input: Message[];
  span: {
    id: string;
    name: string;
    error: string | null;
    durationMs: number | null;
    attributes: JsonObject;
    raw: JsonObject;
  };
}

export function toDetail({ steps }: Run, index: number, span: Span): Detail {
  const step = steps[index] ?? null;
  const isOwnCall = (other: Step | null): boolean => other?.type === "model" && !other.subAgent;
  const facts = spanTree([span]).find(({ standIn }) => !standIn)?.facts;
  const [start, end] = [toMillis(span.startTime), toMillis(span.endTime)];
  const json = (value: object): JsonObject => attributeToJson(value as Span["attributes"]) as JsonObject;
  return {
    step,
    index,
    modelCall: isOwnCall(step) ? steps.slice(0, index + 1).filter(isOwnCall).length : null,
    input: step?.type === "model" ? readMessages(facts?.input) : [],
    span: {
      id: span.spanId,
      name: span.name,
      error: errorOf(span),
      durationMs: start === null || end === null ? null : end - start,
      attributes: json(span.attributes),
      raw: json(span),
    },
  };
}
