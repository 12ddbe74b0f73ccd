import {
  asArray,
  asObject,
  asString,
  dig,
  isObject,
  type Json,
  type JsonObject,
  unwrapJson,
} from "../json.ts";
import { forcedToolIn, readSettings, UNSET } from "../messages/settings.ts";
import type { Attributes, Span } from "../span.ts";
import { countAt, fromMetadata, jsonAt, mergeFacts, type SpanFacts, textAt } from "./facts.ts";
import { listUnder } from "./flattened.ts";
import { toolMessageFacts, withoutFrameworkMetadata } from "./langchain.ts";
import { argumentsOfCall } from "./python-call.ts";
import { rawUsage } from "./raw-usage.ts";

export function openInference({ attributes: at, name }: Span): SpanFacts | null {
  const kind = textAt(at, "openinference.span.kind")?.toUpperCase();
  if (!kind) return null;
  const metadata = asObject(unwrapJson(jsonAt(at, "metadata")));
  const { userId, conversationId, ...rest } = fromMetadata(withoutFrameworkMetadata(metadata));
  const facts: SpanFacts = {
    ...rest,
    userId: textAt(at, "user.id") ?? userId,
    conversationId: textAt(at, "session.id") ?? conversationId,
    agent: textAt(at, "agent.name") ?? asString(metadata?.lc_agent_name),
    contentSetting: "unset OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_OUTPUTS",
  };
  if (kind === "LLM") return { ...facts, ...modelFacts(at) };
  if (kind === "TOOL") return { ...facts, ...toolFacts(at, name) };
  if (kind === "AGENT") return { ...facts, ...agentFacts(at), agent: facts.agent ?? name };
  return facts;
}

function rawValue(at: Attributes, key: "input.value" | "output.value"): Json | undefined {
  const value = jsonAt(at, key);
  return value === "__REDACTED__" ? undefined : unwrapJson(value);
}

/** The flat messages lose system prompts, parallel results and error flags, so the raw request comes first. */
function modelFacts(at: Attributes): SpanFacts {
  const [request, response] = [rawValue(at, "input.value"), rawValue(at, "output.value")];
  const parameters = unwrapJson(jsonAt(at, "llm.invocation_parameters"));
  const generated = dig(response, "generations", 0, 0, "message");
  const usage = mergeFacts(
    usageFacts(at),
    rawUsage(
      dig(generated, "kwargs", "usage_metadata") ?? dig(response, "usage") ?? dig(response, "usage_metadata"),
    ),
    rawUsage(dig(generated, "kwargs", "response_metadata", "usage")),
  );
  const sent = messagesIn(
    dig(request, "messages") ?? dig(request, "input") ?? dig(request, "contents") ?? request,
  );
  const reply = generated ?? dig(response, "choices", 0, "message") ?? messagesIn(dig(response, "output"));
  return {
    ...usage,
    role: "model",
    system:
      dig(request, "system") ??
      dig(request, "instructions") ??
      dig(parameters, "instructions") ??
      asString(dig(response, "instructions")),
    settings: isObject(parameters) ? { ...UNSET, ...readSettings(parameters) } : undefined,
    input: sent ?? flatMessages(at, "llm.input_messages.") ?? jsonAt(at, "llm.prompts") ?? asString(request),
    output:
      reply ??
      (dig(response, "role") ? response : undefined) ??
      flatMessages(at, "llm.output_messages.") ??
      asString(response),
    tools:
      listUnder(at, "llm.tools.")?.map((tool) => tool["tool.json_schema"] ?? null) ??
      dig(request, "tools") ??
      dig(parameters, "tools"),
    forcedTool: forcedToolIn(parameters),
    responseId: asString(
      dig(generated, "kwargs", "response_metadata", "id") ??
        dig(generated, "kwargs", "id") ??
        dig(response, "id"),
    ),
    stopReason: textAt(at, "llm.finish_reason") ?? asString(dig(response, "stop_reason")),
  };
}

/** Undefined for anything but a list of message objects, such as the `repr` of Python's. */
function messagesIn(value: Json | undefined): Json[] | undefined {
  const messages = asArray(value)?.flat();
  return messages?.length && messages.every(isObject) ? messages : undefined;
}

function flatMessages(at: Attributes, prefix: string): JsonObject[] | undefined {
  const messages = listUnder(at, prefix)?.map(flatMessage);
  return messages?.every(({ content }) => content === "__REDACTED__") ? undefined : messages;
}

/** Calls are listed among the contents, beside them, or both. */
function flatMessage(message: JsonObject): JsonObject {
  const contents = listUnder(message, "message.contents.");
  const isCall = (part: JsonObject): boolean => part["message_content.type"] === "tool_use";
  const calls = listUnder(message, "message.tool_calls.") ?? contents?.filter(isCall) ?? [];
  return {
    role: message["message.role"] ?? null,
    name: message["message.name"] ?? null,
    tool_call_id: message["message.tool_call_id"] ?? null,
    content:
      contents
        ?.filter((part) => !isCall(part))
        .map((part) => ({
          type: part["message_content.type"] ?? "text",
          text: part["message_content.text"] ?? null,
        })) ??
      message["message.content"] ??
      null,
    tool_calls: calls.map((call) => ({
      id: call["tool_call.id"] ?? null,
      name: call["tool_call.function.name"] ?? null,
      arguments: call["tool_call.function.arguments"] ?? null,
    })),
  };
}

function usageFacts(at: Attributes): SpanFacts {
  return {
    model: textAt(at, "llm.model_name"),
    provider: textAt(at, "llm.provider", "llm.system"),
    inputTokens: countAt(at, "llm.token_count.prompt"),
    outputTokens: countAt(at, "llm.token_count.completion"),
    totalTokens: countAt(at, "llm.token_count.total"),
    cacheReadTokens: countAt(at, "llm.token_count.prompt_details.cache_read"),
    cacheWriteTokens: countAt(at, "llm.token_count.prompt_details.cache_write"),
    reasoningTokens: countAt(at, "llm.token_count.completion_details.reasoning"),
  };
}

function toolFacts(at: Attributes, spanName: string): SpanFacts {
  const [input, output] = [rawValue(at, "input.value"), rawValue(at, "output.value")];
  // The span of a handoff holds neither the call's name, nor its arguments, nor its result.
  const handoff =
    /^handoff to (.+)/s.exec(spanName)?.[1] ??
    (dig(input, "from_agent") ? asString(dig(output, "to_agent")) : undefined);
  if (handoff) return { role: "tool", tool: "", handoff };
  const message = toolMessageFacts(output);
  return {
    role: "tool",
    tool: textAt(at, "tool.name") ?? spanName,
    callId: textAt(at, "tool.id", "tool_call.id") ?? message.callId,
    arguments: argumentsOfCall(input),
    result: message.result ?? (output === undefined ? undefined : jsonAt(at, "output.value")),
    failed: message.failed,
  };
}

function agentFacts(at: Attributes): SpanFacts {
  const [input, output] = [rawValue(at, "input.value"), rawValue(at, "output.value")];
  return {
    ...usageFacts(at),
    role: "agent",
    input: asString(input) ?? messagesIn(dig(input, "messages")) ?? asString(dig(input, "task")),
    output: asString(output),
  };
}
