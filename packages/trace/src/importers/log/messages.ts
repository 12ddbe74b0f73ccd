import { asObject, asString, dig, type Json, type JsonObject, toText } from "../../json.ts";
import { type Message, partsOf, textOf } from "../../message.ts";
import { isRole, readMessages } from "../../messages/messages.ts";
import { UserError } from "../../user-error.ts";
import { tokensOf } from "../tokens.ts";
import { type Reply, type ReplyFacts, type Transcript, unknownIn } from "./transcript.ts";

/** Adds a message in any provider's shape, or an item of the Responses API. `facts` are for a model's reply. */
export function addMessage(transcript: Transcript, raw: JsonObject, facts: ReplyFacts = {}, at = 0n): void {
  const message = readMessage(raw);
  const { role, parts } = message;
  if (role === "assistant") {
    // The Responses API gives one reply as several items, of which only its text has a role.
    const isItem = !raw.role && typeof raw.type === "string" && !isRole(raw.type);
    const open = transcript.openReply;
    const reply = open && (isItem || endsInItem.has(open)) ? open : transcript.reply([], facts, at);
    transcript.extend(reply, parts, at);
    if (isItem) endsInItem.add(reply);
    else endsInItem.delete(reply);
    return;
  }
  for (const result of partsOf([message], "tool_call_response")) transcript.result(result, at);
  const prompt = role === "system" ? textOf([message]) : null;
  if (prompt !== null) transcript.system.push(prompt);
  transcript.user(role === "user" ? parts : unknownIn(parts), at);
}

const endsInItem = new WeakSet<Reply>();

/** Reads one message. An unknown role is an error, since its calls would be taken for a user's words. */
export function readMessage(raw: JsonObject): Message {
  const [message = { role: "user", parts: [] }] = readMessages(raw);
  // LangChain and others give the role as `type`.
  const isTypedMessage = typeof raw.content === "string" && message.parts[0]?.type === "unknown";
  const role = raw.role ?? (isTypedMessage ? raw.type : undefined);
  if (role === undefined || isRole(toText(role))) return message;
  throw new UserError(
    `the role "${toText(role).slice(0, 40)}" is not one of system, developer, user, assistant and tool`,
  );
}

/** What a response of OpenAI's two APIs says of its call. LiteLLM gives every provider's in those shapes. */
export function factsOfResponse(value: Json | undefined): ReplyFacts {
  const response = asObject(value) ?? {};
  return {
    model: asString(response.model),
    tokens: tokensOf(response.usage),
    stopReason: asString(
      dig(response.choices, 0, "finish_reason") ?? dig(response.incomplete_details, "reason"),
    ),
  };
}
