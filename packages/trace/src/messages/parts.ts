import {
  asObject,
  asString,
  dig,
  isObject,
  type Json,
  type JsonObject,
  toText,
  tryParseJson,
} from "../json.ts";
import type { Part, ToolCallPart, ToolResultPart } from "../message.ts";
import { type ProviderToolUse, providerToolIn } from "./provider-tools.ts";

const MEDIA_TYPES = /image|audio|video|file|document|blob|uri/;
const MEDIA_KEYS = ["image", "document", "video", "inline_data", "inlineData", "file_data", "fileData"];

/** Parts that mark or cite something, and are nothing that the user, the model or a tool said. */
const MARKERS =
  /^(?:cachePoint(?:Block)?|thought_?[sS]ignature|step-start|source(?:-url|-document)?|item_reference|compaction|mcp_list_tools|(?:mcp_approval_|tool-approval-)(?:request|response))$/;

/** Anthropic cuts a text into blocks wherever a citation starts or ends, even inside a sentence. */
export function joinCited(blocks: readonly unknown[], parts: Part[]): Part[] {
  if (!blocks.some((block) => isObject(block) && Array.isArray(block.citations))) return parts;
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.type === "text" && part.type === "text") last.content += part.content;
    else joined.push(part);
  }
  return joined;
}

/** Reads a message's content, as OpenAI, Anthropic, Gemini, Bedrock, Vercel or the GenAI conventions have it. */
export function readParts(content: Json | undefined): Part[] {
  if (content === undefined || content === null || content === "") return [];
  if (Array.isArray(content)) {
    // Every message passes here, and `flatMap` is several times slower.
    const parts: Part[] = [];
    for (const block of content) for (const part of readParts(block)) parts.push(part);
    return joinCited(content, parts);
  }
  if (!isObject(content)) return [{ type: "text", content: toText(content) }];
  const used = providerToolIn(content);
  if (used) return providerParts(used);
  const part = readTypedPart(content) ?? readKeyedPart(content);
  return part ? [part] : unknownPart(content);
}

function providerParts({ call, result }: ProviderToolUse): Part[] {
  const parts: Part[] = [];
  if (call) parts.push({ ...readCall(call), type: "server_tool_call" });
  if (result) parts.push({ ...readResult(result), type: "server_tool_call_response" });
  return parts;
}

/** A part with no type is known by its key, as Gemini's are. Their Python client sends the other keys as null. */
function unknownPart(part: JsonObject): Part[] {
  const kind = asString(part.type) ?? Object.keys(part).find((key) => part[key] !== null);
  return kind === undefined || MARKERS.test(kind) ? [] : [{ type: "unknown", kind, content: part }];
}

function readTypedPart(part: JsonObject): Part | undefined {
  switch (part.type) {
    case "text":
    case "input_text":
    case "output_text":
    case "summary_text":
    case "refusal":
      return { type: "text", content: textIn(part.text ?? part.content ?? part.refusal) };
    case "unknown":
      return { type: "unknown", kind: asString(part.kind) ?? "unknown", content: part.content ?? part };
    case "redacted_thinking":
    case "redacted-reasoning":
      return { type: "reasoning", content: "" };
    case "reasoning":
    case "thinking": {
      // The Responses API gives an empty list where it keeps the reasoning to itself.
      const isGiven = (value: Json | undefined): boolean => [value ?? []].flat().length > 0;
      const given = [part.thinking, part.text, part.reasoning, part.summary, part.content].find(isGiven);
      return { type: "reasoning", content: textIn(given) };
    }
    case "tool_call":
    case "tool-call":
    case "tool_use":
    case "toolUse":
    case "function_call":
    case "custom_tool_call":
      return readCall(part);
    case "tool_call_response":
    case "tool_result":
    case "tool-result":
    case "tool-error":
    case "toolResult":
    case "function_call_output":
    case "function_call_result":
    case "custom_tool_call_output":
    case "local_shell_call_output":
      return readResult(part);
    default:
      if (typeof part.type !== "string") return undefined;
      return readBuiltInTool(part, part.type) ?? (MEDIA_TYPES.test(part.type) ? ATTACHMENT : undefined);
  }
}

/** The Responses API has items of their own for the tools that it defines and the caller runs, such as `shell_call`. */
function readBuiltInTool(item: JsonObject, type: string): Part | undefined {
  if (typeof item.call_id !== "string") return undefined;
  if (type.endsWith("_output")) return readResult(item);
  const given = item.action ?? item.actions ?? item.operation ?? item.arguments ?? {};
  return readCall({ call_id: item.call_id, name: type.replace(/_call$/, ""), arguments: given });
}

/** Gemini and Bedrock say what a part is by its one key. */
function readKeyedPart(part: JsonObject): Part | undefined {
  const call = asObject(part.toolUse ?? part.function_call ?? part.functionCall);
  if (call) return readCall(call);
  const result = asObject(part.toolResult ?? part.function_response ?? part.functionResponse);
  if (result) return readResult(result);
  const reasoning = dig(part.reasoning ?? dig(part.reasoningContent, "reasoningText"), "text");
  if (reasoning) return { type: "reasoning", content: textIn(reasoning) };
  if (typeof part.text === "string") return { type: part.thought ? "reasoning" : "text", content: part.text };
  return MEDIA_KEYS.some((key) => part[key]) ? ATTACHMENT : undefined;
}

/** Media stays in its span. A run only notes that it was there. */
const ATTACHMENT: Part = { type: "text", content: "[attachment]" };

function idOf(part: JsonObject): string | null {
  const id =
    part.call_id ??
    part.callId ??
    part.tool_call_id ??
    part.tool_use_id ??
    part.toolCallId ??
    part.toolUseId ??
    part.id;
  return typeof id === "number" ? String(id) : (asString(id) ?? null);
}

export function readCall(call: JsonObject): ToolCallPart {
  const target = asObject(call.function ?? call.custom) ?? call;
  return {
    type: "tool_call",
    id: idOf(call),
    name: asString(target.name ?? target.toolName ?? target["tool.name"]) ?? "",
    arguments: readArguments(target.arguments ?? target.input ?? target.args ?? target["tool.args"]),
  };
}

/** Null if they were not recorded. Text that is not a JSON object stays the text that the model wrote. */
export function readArguments(value: Json | undefined): Json {
  if (typeof value !== "string") return value ?? null;
  if (value.trim() === "") return {};
  return asObject(tryParseJson(value)) ?? value;
}

export function readResult(result: JsonObject): ToolResultPart {
  const output = result.response ?? result.result ?? result.output ?? result.content ?? result.error;
  const name = asString(result.name ?? result.toolName);
  const unwrapped = unwrapOutput(result, output);
  const failed =
    result.is_error === true ||
    result.isError === true ||
    result.status === "error" ||
    result.type === "tool-error" ||
    unwrapped.failed;
  return {
    type: "tool_call_response",
    id: idOf(result),
    ...(name && { name }),
    response: textIn(unwrapped.value),
    ...(failed && { is_error: true }),
  };
}

const DENIED = "The call was denied, and did not run";

export function isDenial({ is_error, response }: ToolResultPart): boolean {
  return is_error === true && response.startsWith(DENIED);
}

function unwrapOutput({ type }: JsonObject, output: Json | undefined): { value?: Json; failed?: boolean } {
  if (!isObject(output)) return { value: output };
  // Vercel gives this where the user, or a rule of the program's, did not approve the call.
  if (output.type === "execution-denied" || (type === "tool_call_response" && output.denied === true)) {
    const reason = asString(output.reason);
    return { value: `${DENIED}${reason ? `: ${reason}` : "."}`, failed: true };
  }
  // It wraps any other output as `{ type: "json" | "error-text" | ..., value }`.
  if (type === "tool-result" && "value" in output) {
    return { value: output.value, failed: asString(output.type)?.startsWith("error") };
  }
  // @openai/agents gives one block where others give a list of them.
  return { value: type === "function_call_result" && output.type === "text" ? [output] : output };
}

/** What a model is shown of a value: the text of content blocks, and anything else as JSON. */
export function textIn(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  if (!Array.isArray(value) || value.length === 0) return toText(value);
  const texts = value.map(textOfBlock);
  return texts.every((text) => text !== undefined) ? texts.join("\n") : toText(value);
}

/** Undefined for what is not a content block, such as a row that happens to have a `text` column. */
function textOfBlock(block: Json): string | undefined {
  if (!isObject(block)) return undefined;
  if (typeof block.type === "string" && /^(\w+_)?text$/.test(block.type)) {
    const text = block.text ?? block.content;
    return typeof text === "string" ? text : undefined;
  }
  if (block.type === "image" && (block.source ?? block.data)) return "[attachment]";
  const only = Object.keys(block).length === 1 ? (block.json ?? block.text) : undefined;
  return only === undefined ? undefined : toText(only);
}
