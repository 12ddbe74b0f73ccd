import type { Json } from "./json.ts";

/** A message in the shape of the GenAI conventions. Every other shape is read into this one. */
export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  parts: Part[];
}

export type Part =
  | TextPart
  | ReasoningPart
  | ToolCallPart
  | ToolResultPart
  | ProviderCallPart
  | ProviderResultPart
  | UnknownPart;

export interface TextPart {
  type: "text";
  content: string;
}

export interface ReasoningPart {
  type: "reasoning";
  content: string;
}

export interface ToolCallPart {
  type: "tool_call";
  id: string | null;
  name: string;
  /** Parsed. Arguments that were not JSON stay the string that the model wrote. */
  arguments: Json;
}

export interface ToolResultPart {
  type: "tool_call_response";
  id: string | null;
  /** The tool's name, by which a result with no id is matched to its call. */
  name?: string;
  response: string;
  is_error?: boolean;
}

/** A call that the provider ran itself, such as a web search. The user's program never runs one. */
export interface ProviderCallPart extends Omit<ToolCallPart, "type"> {
  type: "server_tool_call";
}

export interface ProviderResultPart extends Omit<ToolResultPart, "type"> {
  type: "server_tool_call_response";
}

/** A part that is not understood, and so is not checked. */
export interface UnknownPart {
  type: "unknown";
  /** The type that it came with. */
  kind: string;
  content: Json;
}

export function partsOf<Type extends Part["type"]>(
  messages: readonly Message[],
  type: Type,
): Extract<Part, { type: Type }>[] {
  const found: Extract<Part, { type: Type }>[] = [];
  // This runs several times for each message of a trace, and `flatMap` is ten times slower.
  for (const { parts } of messages) {
    for (const part of parts) if (part.type === type) found.push(part as Extract<Part, { type: Type }>);
  }
  return found;
}

/** The text (or the reasoning) of some messages, or null if they have none. */
export function textOf(messages: readonly Message[], type: "text" | "reasoning" = "text"): string | null {
  let text: string | null = null;
  for (const { content } of partsOf(messages, type))
    if (content) text = text === null ? content : `${text}\n\n${content}`;
  return text;
}
