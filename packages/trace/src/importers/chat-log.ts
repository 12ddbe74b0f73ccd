import { asName } from "../dialects/facts.ts";
import { asArray, asObject, dig, isObject, type Json, type JsonObject } from "../json.ts";
import { textOf } from "../message.ts";
import { readMessages } from "../messages/messages.ts";
import type { Span } from "../span.ts";
import { messageOf, UserError } from "../user-error.ts";
import type { Log, RecordImporter } from "./importer.ts";
import { recordLog } from "./log/logs.ts";
import { addMessage } from "./log/messages.ts";
import { Transcript } from "./log/transcript.ts";

/** `{ id?, model?, tools?, metadata?, scores?, messages }`, with messages in any provider's shape. */
export const chatLog: RecordImporter = {
  telltale: /"messages"\s*:/,
  // Many files that are no logs, such as translations, have an object of that name.
  recognizes: ({ messages }) => messages !== undefined && !isObject(messages),
  read: (record) => [readChatLog(record)],
};

export function chatLogToSpans(log: JsonObject): Span[] {
  return readChatLog(log).spans();
}

/** `amend` adds what another format knows beside its messages. */
export function readChatLog(log: JsonObject, amend?: (transcript: Transcript) => void): Log {
  const messages = asArray(log.messages);
  if (!messages) throw new UserError('"messages" is not a list');
  const about = {
    format: "chat-log",
    id: asName(log.id),
    agent: asName(log.agent ?? dig(log.metadata, "agent")),
    model: asName(log.model),
    userId: asName(log.user ?? dig(log.metadata, "userId") ?? dig(log.metadata, "user_id")),
    conversationId: asName(dig(log.metadata, "conversationId") ?? dig(log.metadata, "conversation_id")),
    metadata: asObject(log.metadata),
    scores: asObject(log.scores),
  };
  return recordLog(log, about, openingOf(messages), () => {
    const transcript = new Transcript();
    const system = textOf(readMessages(log.system, "system"));
    if (system !== null) transcript.system.push(system);
    transcript.tools = log.tools ?? log.functions;
    for (const [index, message] of messages.entries()) {
      if (!isObject(message) || !(message.role ?? message.type))
        throw new UserError(`message ${index + 1} has no "role"`);
      try {
        addMessage(transcript, message);
      } catch (error) {
        throw new UserError(`message ${index + 1}: ${messageOf(error)}`);
      }
    }
    amend?.(transcript);
    return transcript;
  });
}

/** The text of the first message that is not a system prompt. */
export function openingOf(messages: readonly Json[]): string | null {
  return textOf(readMessages(messages.find((message) => readMessages(message)[0]?.role !== "system")));
}
