import { Attr } from "../attributes.ts";
import { jsonAt, type SpanFacts, textAt } from "../dialects/facts.ts";
import { FAIL_MODES } from "../finding.ts";
import { asArray, type Json, toText, unwrapJson } from "../json.ts";
import { type Message, partsOf, textOf } from "../message.ts";
import { readArguments, textIn } from "../messages/parts.ts";
import { type Attributes, type Span, StatusCode, toMillis } from "../span.ts";
import type {
  Caller,
  GuardRejection,
  HealerDecision,
  Intervention,
  ModelCall,
  Plan,
  RequestedCall,
  StepBase,
  SubAgent,
  ToolCall,
  UserTurn,
} from "../step.ts";
import type { SpanNode } from "./tree.ts";

export function baseOf({ spanId, startTime, endTime }: Span, subAgent: SubAgent | null): StepBase {
  return { spanId, subAgent, startedAt: toMillis(startTime), endedAt: toMillis(endTime) };
}

/** In place of a literal that starts with a spread, which V8 makes ten times slower. For the commonest steps. */
export function onBase<const Fields extends object>(base: StepBase, fields: Fields): Fields & StepBase {
  return Object.assign(fields, base);
}

/** Null for a span that did not fail. */
export function errorOf({ status, attributes, events }: Span): string | null {
  const type = textAt(attributes, "error.type");
  if (status.code !== StatusCode.error && !type) return null;
  const thrown = events.findLast(({ name }) => name === "exception");
  return status.message || (thrown && textAt(thrown.attributes, "exception.message")) || type || "";
}

/** As `errorOf`, but also for a failure that only the span's dialect shows. */
export function failureOf(span: Span, { failed, error = "" }: SpanFacts): string | null {
  return errorOf(span) ?? (failed ? error : null);
}

export function stringsAt(attributes: Attributes, key: string): string[] | undefined {
  return asArray(unwrapJson(jsonAt(attributes, key)))?.map(toText);
}

function oneOf<const Value extends string>(
  attributes: Attributes,
  key: string,
  values: readonly [Value, ...Value[]],
): Value {
  return values.find((value) => value === attributes[key]) ?? values[0];
}

function callerOf(attributes: Attributes): Caller {
  return oneOf(attributes, Attr.caller, ["model", "healer", "tool", "provider"]);
}

export function replyOf(output: readonly Message[]): Pick<ModelCall, "text" | "reasoning" | "calls"> {
  const calls = partsOf(output, "tool_call").map(({ id, name, arguments: args }) => ({
    callId: id,
    name,
    arguments: args,
  }));
  return { text: textOf(output), reasoning: textOf(output, "reasoning"), calls };
}

/** To be spread into a step: the parts of its messages that are not understood, if there are any. */
export function unreadIn(messages: readonly Message[]): Pick<ModelCall, "unread"> | undefined {
  const unread = partsOf(messages, "unknown");
  return unread.length > 0 ? { unread } : undefined;
}

export type Said = Pick<UserTurn, "text" | "unread">;

/** What a user's turn holds, or null if it holds nothing, as one with only tool results does. */
export function saidIn(messages: readonly Message[]): Said | null {
  const [text, unread] = [textOf(messages), unreadIn(messages)];
  return text === null && !unread ? null : { text: text ?? "[not understood]", ...unread };
}

/** The base of a step that is known only from the messages of another. */
export function untimed({ spanId, subAgent }: StepBase): StepBase {
  return { spanId, subAgent, startedAt: null, endedAt: null };
}

/** A call that is known only from the reply that asked for it. */
export function askedStep(call: RequestedCall, asker: StepBase, caller: Caller): ToolCall {
  return onBase(untimed(asker), {
    callId: call.callId,
    name: call.name,
    arguments: call.arguments,
    type: "tool",
    caller,
    outcome: "unknown",
    result: null,
    errorClass: null,
    items: null,
    cacheHit: false,
  });
}

export function toolStep({ span, facts }: SpanNode, base: StepBase): ToolCall {
  const at = span.attributes;
  const error = failureOf(span, facts);
  const progress = textAt(at, Attr.toolProgress);
  const recalled = stringsAt(at, Attr.recalled);
  const { callId, name, arguments: args } = callOf(facts);
  return onBase(base, {
    callId,
    name,
    arguments: args,
    type: "tool",
    caller: callerOf(at),
    outcome: at[Attr.toolUnanswered] === true ? "unknown" : error === null ? "ok" : "error",
    result:
      facts.result === undefined || facts.result === null
        ? error === at["error.type"]
          ? null
          : error || null
        : resultText(facts.result, at),
    errorClass: textAt(at, "error.type") ?? null,
    items: stringsAt(at, Attr.toolItems) ?? null,
    cacheHit: at[Attr.toolCacheHit] === true,
    ...(facts.handoff && { handoff: facts.handoff }),
    ...(progress && { progress }),
    ...(recalled && { recalled }),
  });
}

/** Others may record the content blocks that hold a result. Our own spans hold the result itself. */
function resultText(result: Json, attributes: Attributes): string {
  if (Attr.order in attributes) return toText(result);
  const blocks =
    typeof result === "string" && /^\[\s*\{\s*"(?:type|text|json)"/.test(result) && unwrapJson(result);
  return textIn(blocks || result);
}

function callOf({
  callId,
  tool,
  arguments: args,
}: SpanFacts): Pick<ToolCall, "callId" | "name" | "arguments"> {
  return { callId: callId ?? null, name: tool ?? "", arguments: readArguments(args) };
}

export function guardStep({ span: { attributes: at }, facts }: SpanNode, base: StepBase): GuardRejection {
  return {
    ...base,
    ...callOf(facts),
    type: "guard",
    caller: callerOf(at),
    rule: textAt(at, Attr.guardRule) ?? "",
    action: oneOf(at, Attr.guardAction, ["reject", "stop", "record"]),
    message: textAt(at, Attr.guardMessage) ?? "",
  };
}

export function healStep({ span: { attributes: at }, facts }: SpanNode, base: StepBase): HealerDecision {
  return {
    ...base,
    type: "heal",
    tool: facts.tool ?? "",
    errorClass: textAt(at, Attr.healErrorClass) ?? "",
    strategy: textAt(at, Attr.healStrategy) ?? "",
    attempt: Number(textAt(at, Attr.healAttempt)) || 1,
    outcome: oneOf(at, Attr.healOutcome, ["failed", "healed"]),
  };
}

export function planStep({ span: { attributes: at } }: SpanNode, base: StepBase): Plan {
  return {
    ...base,
    type: "plan",
    action: oneOf(at, Attr.kind, ["plan", "replan", "subtask"]),
    subtasks: stringsAt(at, Attr.subtasks) ?? [],
  };
}

export function interventionStep({ span: { attributes: at } }: SpanNode, base: StepBase): Intervention {
  return {
    ...base,
    type: "intervention",
    mode: oneOf(at, Attr.interventionMode, FAIL_MODES),
    kind: textAt(at, Attr.interventionKind) ?? "",
    action: oneOf(at, Attr.interventionAction, ["warn", "send-back", "stop"]),
    message: textAt(at, Attr.interventionMessage) ?? "",
  };
}
