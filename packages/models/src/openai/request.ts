import { type Json, type ToolDefinition, toText } from "@spanreel/trace";
import { type Call, type Exchange, exchangesOf, hasText } from "../history.ts";
import type { ModelRequest } from "../model.ts";
import type { OpenAiSettings } from "./settings.ts";

export function writeRequest(request: ModelRequest, settings: OpenAiSettings, hosted: boolean): object {
  const { effort, temperature, maxTokens } = settings;
  return {
    ...(request.native?.provider === "openai" ? request.native.body : fieldsOf(request)),
    ...(effort && { reasoning_effort: effort }),
    ...(temperature !== undefined && { temperature }),
    // OpenAI's reasoning models refuse the old name, which is the only one that some local servers know.
    ...(maxTokens && { [hosted ? "max_completion_tokens" : "max_tokens"]: maxTokens }),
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
}: Pick<Call, "id" | "name"> & { arguments: Json }): object {
  return { id, type: "function", function: { name, arguments: toText(args) } };
}

function writeResult({ id, result, failed }: Call): object {
  // This API has no flag for a failure, so the text has to say it.
  const content = failed && !/^error\b/i.test(result) ? `Error: ${result}` : result;
  return { role: "tool", tool_call_id: id, content };
}
