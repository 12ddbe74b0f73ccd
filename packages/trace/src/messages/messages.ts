import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  toText,
  unwrapJson,
} from "../json.ts";
import type { Message, Part } from "../message.ts";
import { readCall, readParts, readResult } from "./parts.ts";

type Role = Message["role"];

const ROLES = new Map<string, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool-call", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
  ["tool-response", "tool"],
]);

export function isRole(name: string): boolean {
  return ROLES.has(name.toLowerCase());
}

/** The messages that have been read, by their texts. An agent resends its history with every call. */
export type ReadMessages = Map<string, Message[]>;

/**
 * Reads messages in any common shape: one or a list, as JSON or as its text.
 * What names no role has `role`, and so has plain text.
 */
export function readMessages(value: Json | undefined, role: Role = "user", known?: ReadMessages): Message[] {
  const content = unwrapJson(value);
  if (content === undefined || content === null) return [];
  if (isObject(content)) return [readMessage(content, role)];
  if (!Array.isArray(content)) return [{ role, parts: readParts(content) }];
  // Every call's whole history passes here, and `flatMap` is ten times slower.
  const messages: Message[] = [];
  for (const item of content) for (const message of readListed(item, role, known)) messages.push(message);
  return messages;
}

/** The store hands each message over as its own text. */
function readListed(item: Json, role: Role, known?: ReadMessages): Message[] {
  if (!known || typeof item !== "string" || !item.startsWith('{"role"')) return readMessages(item, role);
  let messages = known.get(item);
  if (!messages) {
    messages = readMessages(item, role);
    known.set(item, messages);
  }
  return messages;
}

function readMessage(message: JsonObject, fallback: Role): Message {
  // LangChain wraps the fields, and names the role by class or by `type`. OpenAI wraps a choice's message.
  const wrapped = asObject(message.kwargs ?? message.data ?? message.message);
  const fields = wrapped ?? message;
  const className = asString(asArray(message.id)?.at(-1))?.replace(/Message(Chunk)?$/, "");
  const role = ROLES.get(asString(fields.role ?? className ?? message.type)?.toLowerCase() ?? "");
  if (!role && !fields.parts && (message.type || !("content" in fields || "tool_calls" in fields))) {
    return fromLoosePart(message, fallback);
  }
  const speaker = role ?? fallback;
  return { role: speaker, parts: speaker === "tool" ? resultsIn(fields) : partsIn(fields) };
}

/** The Responses API lists calls and results beside messages, and system instructions are bare parts. */
function fromLoosePart(part: JsonObject, fallback: Role): Message {
  const parts = readParts(part);
  const type = parts[0]?.type ?? "text";
  // With no type, it is no part at all, but JSON that was written as a message.
  if (type === "unknown" && !part.type) return { role: fallback, parts: readParts(toText(part)) };
  if (type === "text" || type === "unknown") return { role: fallback, parts };
  return { role: type === "tool_call_response" ? "tool" : "assistant", parts };
}

function resultsIn(fields: JsonObject): Part[] {
  const content = fields.parts ?? fields.content;
  const results = readParts(content).filter((part) => part.type === "tool_call_response");
  return results.length > 0 ? results : [readResult({ ...fields, content: content ?? null })];
}

function partsIn(fields: JsonObject): Part[] {
  const parts = readParts(fields.parts ?? fields.content ?? fields.refusal);
  const reasoning = asString(fields.reasoning_content ?? fields.reasoning);
  if (reasoning) parts.unshift({ type: "reasoning", content: reasoning });
  // Some list each call both in the content and beside it.
  if (parts.some((part) => part.type === "tool_call")) return parts;
  const calls = [...(asArray(unwrapJson(fields.tool_calls)) ?? []), fields.function_call].filter(isObject);
  if (calls.length === 0) return parts;
  const providerIds = new Set<unknown>(parts.map((part) => part.type === "server_tool_call" && part.id));
  for (const listed of calls) {
    const call = readCall(listed);
    if (providerIds.has(call.id)) continue;
    parts.push(listed.providerExecuted === true ? { ...call, type: "server_tool_call" } : call);
  }
  return parts;
}
