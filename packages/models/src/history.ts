import { createHash } from "node:crypto";
import {
  isObject,
  type JsonObject,
  partsOf,
  type ToolCallPart,
  type ToolResultPart,
  textOf,
} from "@spanreel/trace";
import type { Turn } from "./model.ts";

export interface Call {
  id: string;
  name: string;
  arguments: JsonObject;
  result: string;
  failed: boolean;
}

/** A turn of the model's, with the results of its calls, or something said to it. */
export type Exchange =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string | null; calls: Call[]; native: Turn["native"] };

const VALID_ID = /^[\w-]{1,40}$/;
const NO_RESULT = { response: "This call did not run.", is_error: true };

/**
 * A conversation as the APIs insist on having it: every call with an id of its own, an object for
 * arguments and exactly one result. Recordings and small models keep to none of that.
 */
export function exchangesOf(messages: readonly Turn[]): Exchange[] {
  const taken = new Set<string>();
  return groupByReply(messages).flatMap(({ reply, following }): Exchange[] => {
    const results = partsOf(following, "tool_call_response");
    const calls = partsOf(reply ? [reply] : [], "tool_call").map((part): Call => {
      const { response, is_error = false } = takeResult(results, part) ?? NO_RESULT;
      const id = part.id && VALID_ID.test(part.id) && !taken.has(part.id) ? part.id : callId(`${taken.size}`);
      taken.add(id);
      const args = isObject(part.arguments) ? part.arguments : {};
      return { id, name: part.name, arguments: args, result: response, failed: is_error };
    });
    const said = [...results.map((orphan) => orphan.response), textOf(following)]
      .filter(hasText)
      .join("\n\n");
    return [
      ...(reply ? [{ role: "assistant" as const, text: textOf([reply]), calls, native: reply.native }] : []),
      ...(said ? [{ role: "user" as const, text: said }] : []),
    ];
  });
}

/** Nine letters and digits, which is all that Mistral's chat templates take. */
export function callId(seed: string): string {
  return createHash("sha256").update(seed).digest("hex").slice(0, 9);
}

export function hasText(text: string | null | undefined): text is string {
  return Boolean(text?.trim());
}

function groupByReply(messages: readonly Turn[]): { reply: Turn | null; following: Turn[] }[] {
  const groups: ReturnType<typeof groupByReply> = [{ reply: null, following: [] }];
  for (const message of messages) {
    if (message.role === "assistant") groups.push({ reply: message, following: [] });
    else groups.at(-1)?.following.push(message);
  }
  return groups;
}

function takeResult(results: ToolResultPart[], call: ToolCallPart): ToolResultPart | undefined {
  const index = results.findIndex(({ id }) => id === call.id || id === null || call.id === null);
  return index < 0 ? undefined : results.splice(index, 1)[0];
}
