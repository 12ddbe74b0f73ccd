import { asObject, asString, dig, type Json, type JsonObject } from "../json.ts";

/** What one part holds of a tool that the provider ran itself, in the shapes of an ordinary call and result. */
export interface ProviderToolUse {
  call?: JsonObject;
  result?: JsonObject;
}

/** The Responses API's items that hold both a call and its result. */
const HOSTED_ITEM = /^(web_search|file_search|code_interpreter|image_generation|mcp|hosted_tool)_call$/;

/** Undefined for any other part, a call that the user's program has to run among them. */
export function providerToolIn(part: JsonObject): ProviderToolUse | undefined {
  const type = asString(part.type);
  if (type === undefined) return geminiCode(part);
  if (type === "server_tool_call") return conventionalCall(part);
  if (type === "server_tool_call_response") return { result: conventionalResult(part) };
  if (type === "server_tool_use" || type === "mcp_tool_use") return { call: part };
  if (type.endsWith("_tool_result")) {
    const failed = part.is_error === true || asString(dig(part.content, "type"))?.endsWith("_error") === true;
    return { result: { ...part, is_error: failed } };
  }
  const hosted = HOSTED_ITEM.exec(type)?.[1];
  if (hosted) return hostedItem(part, hosted);
  if (!isMarkedAsProviders(part)) return undefined;
  if (/(?:result|response|output)$/.test(type)) return { result: { output: part.tools ?? null, ...part } };
  return { call: { name: part.toolName ?? type.replace(/_call$/, ""), input: part.action ?? null, ...part } };
}

/** Vercel, Pydantic AI and the Responses API use one shape, whoever runs the tool. */
function isMarkedAsProviders(part: JsonObject): boolean {
  return (
    part.providerExecuted === true ||
    part.builtin === true ||
    part.execution === "server" ||
    (part.type === "shell_call" && dig(part.environment, "type") === "container_reference")
  );
}

/** The GenAI conventions nest the details under the part's own type. LangChain's block of that type does not. */
function conventionalCall(part: JsonObject): ProviderToolUse {
  const nested = asObject(part.server_tool_call);
  if (!nested) return { call: part };
  const { type = null, ...details } = nested;
  const known = { id: part.id ?? null, name: part.name ?? details.name ?? type };
  if (type === "mcp_list_tools") return {};
  // For the Responses API the details are its whole item, which holds the result too.
  if ("status" in details) return hostedItem({ ...details, ...known }, String(type));
  return { call: { ...known, arguments: details.arguments ?? details.input ?? details } };
}

function conventionalResult(part: JsonObject): JsonObject {
  if (part.server_tool_call_response === undefined) return part;
  const nested = asObject(part.server_tool_call_response);
  if (!nested) return { id: part.id ?? null, output: part.server_tool_call_response };
  const { type, ...details } = nested;
  return { ...resultOf(details, details.output ?? details.content ?? details), id: part.id ?? null };
}

function hostedItem(item: JsonObject, tool: string): ProviderToolUse {
  const { id = null, name = tool, action, queries, code, revised_prompt: prompt } = item;
  const args =
    item.arguments ?? action ?? (queries && { queries }) ?? (code && { code }) ?? (prompt && { prompt });
  const call = { id, name, arguments: args ?? null };
  if (/^(?:in_progress|incomplete)$|ing$/.test(asString(item.status) ?? "")) return { call };
  const output = item.output ?? item.outputs ?? item.results ?? (item.result ? "[attachment]" : null);
  return { call, result: { ...resultOf(item, output), id } };
}

function resultOf({ error, status, is_error }: JsonObject, output: Json): JsonObject {
  const failed = Boolean(error) || is_error === true || status === "failed" || status === "error";
  return { output: error || output, is_error: failed };
}

function geminiCode(part: JsonObject): ProviderToolUse | undefined {
  const code = asObject(part.executableCode ?? part.executable_code);
  if (code) return { call: { name: "code_execution", arguments: code } };
  const ran = asObject(part.codeExecutionResult ?? part.code_execution_result);
  if (!ran) return undefined;
  return { result: { output: ran.output ?? null, is_error: /FAILED|DEADLINE/.test(String(ran.outcome)) } };
}
