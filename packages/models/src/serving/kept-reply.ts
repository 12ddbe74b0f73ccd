import { canonicalJson, isObject, type Json, unwrapJson } from "@spanreel/trace";
import { STOP_CAUSES as MESSAGES_STOPS } from "../anthropic/reply.ts";
import type { ModelReply } from "../model.ts";
import { STOP_CAUSES as CHAT_STOPS } from "../openai/chat-reply.ts";
import { STOP_CAUSES as RESPONSES_STOPS } from "../openai/responses-api.ts";
import { isTransient, Refusal, refusalIn } from "../refusal.ts";
import type { ServedCall } from "./served-call.ts";

/** What has to be kept of a response, besides its text, reasoning and calls, to give it again as it was. */
export interface KeptReply {
  /** The reply's content, in the form of `api`, which is Anthropic's unless it is named. */
  blocks: Json;
  api?: string;
  stopSequence?: string;
  refusal?: { status: number; body: string };
}

const STOP_CAUSES = new Map([...MESSAGES_STOPS, ...CHAT_STOPS, ...RESPONSES_STOPS]);

/** They differ in every response, and mean nothing to a program. */
const INCIDENTAL = new Set(["id", "status", "signature", "encrypted_content"]);

/** Undefined for a plain reply, which is nearly every one. */
export function keepReply({ received }: ServedCall, reply: ModelReply): KeptReply | undefined {
  const { message, stopSequence } = reply;
  const content = message.native?.provider === received.api.name ? (message.native.content as Json) : null;
  const isPlain = !content || isAlike(content, received.api.writeContent(reply, received.body));
  if (isPlain) return stopSequence ? { blocks: null, stopSequence } : undefined;
  return { blocks: content, api: received.api.name, stopSequence };
}

export async function keepRefusal(error: unknown): Promise<KeptReply | undefined> {
  const response = refusalIn(error)?.response?.clone();
  return response && { blocks: null, refusal: { status: response.status, body: await response.text() } };
}

/** A failure that says nothing of the request, and that a client tries again. */
export function isPassing(error: unknown): boolean {
  const status = refusalIn(error)?.status;
  return typeof status === "number" && isTransient(status);
}

export function asFirstServed(reply: ModelReply, kept: KeptReply | undefined): ModelReply {
  const native = kept?.blocks ? { provider: kept.api ?? "anthropic", content: kept.blocks } : undefined;
  return {
    ...reply,
    message: { ...reply.message, native },
    stop: STOP_CAUSES.get(reply.stopReason) ?? reply.stop,
    stopSequence: kept?.stopSequence,
  };
}

export function asFirstRefused({ status, body }: NonNullable<KeptReply["refusal"]>): Refusal {
  return new Refusal(
    status,
    body,
    new Response(body, { status, headers: { "content-type": "application/json" } }),
  );
}

function isAlike(a: Json, b: Json): boolean {
  return canonicalJson(essenceOf(a)) === canonicalJson(essenceOf(b));
}

/** Null for what is empty, such as a reasoning item that shows none. */
function essenceOf(value: Json): Json {
  if (Array.isArray(value)) {
    const members = value.map(essenceOf).filter((member) => member !== null);
    return members.length > 0 ? members : null;
  }
  if (!isObject(value)) return value === "" ? null : value;
  const fields = Object.entries(value)
    .filter(([key]) => !INCIDENTAL.has(key))
    .map(
      ([key, field]) => [key, essenceOf(key === "arguments" ? (unwrapJson(field) ?? null) : field)] as const,
    )
    .filter(([, field]) => field !== null);
  return fields.every(([key]) => key === "type") ? null : Object.fromEntries(fields);
}
