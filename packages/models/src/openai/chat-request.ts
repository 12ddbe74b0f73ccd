import { asArray, dig, type Json, type JsonObject, type ToolDefinition, toText } from "@spanreel/trace";
import { type Call, type Exchange, exchangesOf, hasText } from "../history.ts";
import type { ModelRequest } from "../model.ts";
import { stateOf } from "./reasoning-state.ts";

export function writeChatRequest(request: ModelRequest): object {
  const { system, messages, tools, outputSchema, onDelta } = request;
  return {
    messages: [
      ...(hasText(system) ? [{ role: "system", content: system }] : []),
      ...exchangesOf(messages).flatMap(writeExchange),
    ],
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({ type: "function", function: functionOf(tool) })),
    }),
    ...(outputSchema && {
      response_format: { type: "json_schema", json_schema: { name: "reply", schema: outputSchema } },
    }),
    ...(onDelta && { stream: true, stream_options: { include_usage: true } }),
  };
}

export function functionOf({ name, description, parameters }: ToolDefinition): object {
  return {
    name,
    description: description ?? "",
    parameters: parameters ?? { type: "object", properties: {} },
  };
}

function writeExchange(exchange: Exchange): object[] {
  const { role, text } = exchange;
  if (role === "user") return hasText(text) ? [{ role, content: text }] : [];
  const state = stateOf(exchange.native);
  const message = { role, content: text, ...state.message };
  if (exchange.calls.length === 0) return hasText(text) ? [message] : [];
  const calls = exchange.calls.map((call, at) => ({ ...writeCall(call), ...state.calls[at] }));
  return [{ ...message, tool_calls: calls }, ...exchange.calls.map(writeResult)];
}

export function writeCall({
  id,
  name,
  arguments: args,
}: Pick<Call, "id" | "name"> & { arguments: Json }): JsonObject {
  return { id, type: "function", function: { name, arguments: toText(args) } };
}

function writeResult({ id, result, failed }: Call): object {
  return { role: "tool", tool_call_id: id, content: resultText(result, failed) };
}

/** OpenAI's APIs have no flag for a failure, so the text has to say it. */
export function resultText(result: string, failed = false): string {
  return failed && !/^error\b/i.test(result) ? `Error: ${result}` : result;
}

/** Whether a request offers this tool as a custom one, which takes free text in place of JSON. */
export function isCustomTool(name: string, { tools }: JsonObject): boolean {
  return (asArray(tools) ?? []).some(
    (tool) => dig(tool, "type") === "custom" && (dig(tool, "custom", "name") ?? dig(tool, "name")) === name,
  );
}
