import {
  asArray,
  asObject,
  dig,
  type Json,
  type JsonObject,
  type ToolDefinition,
  toText,
} from "@spanreel/trace";
import { type Call, type Exchange, exchangesOf, hasText } from "../history.ts";
import type { ModelRequest } from "../model.ts";
import type { OpenAiSettings } from "./settings.ts";

export function writeRequest(request: ModelRequest, settings: OpenAiSettings, hosted: boolean): object {
  const { effort, temperature, maxTokens } = settings;
  const native = request.native?.provider === "openai" ? request.native.body : undefined;
  const isResponses = native !== undefined && !native.messages;
  const reasoning = isResponses
    ? { reasoning: { ...asObject(native.reasoning), effort } }
    : { reasoning_effort: effort };
  // OpenAI's reasoning models refuse the old name, which is the only one that some local servers know.
  const limit = isResponses ? "max_output_tokens" : hosted ? "max_completion_tokens" : "max_tokens";
  return {
    ...(native ?? fieldsOf(request)),
    ...(effort && reasoning),
    ...(temperature !== undefined && { temperature }),
    ...(maxTokens && { [limit]: maxTokens }),
  };
}

function fieldsOf({ system, messages, tools, outputSchema }: ModelRequest): object {
  return {
    messages: [
      ...(hasText(system) ? [{ role: "system", content: system }] : []),
      ...exchangesOf(messages).flatMap(writeExchange),
    ],
    ...(tools.length > 0 && { tools: tools.map(writeTool) }),
    ...(outputSchema && {
      response_format: { type: "json_schema", json_schema: { name: "reply", schema: outputSchema } },
    }),
  };
}

function writeTool({ name, description, parameters }: ToolDefinition): object {
  return {
    type: "function",
    function: {
      name,
      description: description ?? "",
      parameters: parameters ?? { type: "object", properties: {} },
    },
  };
}

function writeExchange(exchange: Exchange): object[] {
  const { role, text } = exchange;
  if (role === "user" || exchange.calls.length === 0) return hasText(text) ? [{ role, content: text }] : [];
  return [
    { role, content: text, tool_calls: exchange.calls.map(writeCall) },
    ...exchange.calls.map(writeResult),
  ];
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
