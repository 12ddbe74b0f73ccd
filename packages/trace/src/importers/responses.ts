import { asArray, asObject, asString, dig, type Json, type JsonObject } from "../json.ts";
import { readChatLog } from "./chat-log.ts";
import { objectsIn } from "./fields.ts";
import type { Log, RecordImporter, Session, SessionImporter } from "./importer.ts";
import { factsOfResponse } from "./log/messages.ts";
import type { Transcript } from "./log/transcript.ts";
import { isMiniTrajectory, readMiniTrajectory } from "./mini-swe-agent.ts";

const ITEM_TYPE = /^reasoning$|_call(?:_output)?$/;

function isItem(item: JsonObject): boolean {
  if (typeof item.role === "string") return "content" in item || "parts" in item || "tool_calls" in item;
  return ITEM_TYPE.test(asString(item.type) ?? "");
}

/** A bare list of Responses API items or of messages, as one array or one to a line. */
export const messageList: SessionImporter = {
  telltale: /"role"\s*:\s*"user"|"function_call"/,
  recognizes: isItem,
  yields: true,
  open(): Session {
    const messages: JsonObject[] = [];
    return {
      add: (item) => void messages.push(item),
      end: (damage) => [
        damage.length === 0 && isMiniTrajectory(messages)
          ? readMiniTrajectory({ messages })
          : readChatLog({ messages }, (transcript) => {
              for (const problem of damage) transcript.unread("a damaged line", problem);
            }),
      ],
    };
  },
};

/** A request to the Responses API with its response, side by side or in one object, or a list named `items`. */
export const responses: RecordImporter = {
  telltale: /"output_text"/,
  recognizes(record: JsonObject): boolean {
    const { request, response } = exchangeIn(record);
    const lists = [response.output, record.items ?? null];
    // Other products' traces have an `input` too, but more beside it.
    if (response.output === undefined) lists.push(request.input ?? null);
    return lists.some((list) => objectsIn(list).some(isItem));
  },
  read: (record) => [readExchange(record)],
};

function exchangeIn(record: JsonObject): Record<"request" | "response", JsonObject> {
  return {
    request: asObject(record.request ?? record.responses_create_params) ?? record,
    response: asObject(record.response) ?? record,
  };
}

function readExchange(record: JsonObject): Log {
  const { request, response } = exchangeIn(record);
  const field = (key: string): Json => record[key] ?? request[key] ?? response[key] ?? null;
  const input = request.input ?? record.items ?? [];
  const log = {
    id: record.id ?? null,
    model: field("model"),
    system: field("instructions"),
    tools: field("tools"),
    metadata: field("metadata"),
    scores: record.scores ?? (typeof record.reward === "number" ? { reward: record.reward } : null),
    messages: [
      ...(asArray(input) ?? [{ role: "user", content: input }]),
      ...(asArray(response.output) ?? []),
    ],
  };
  return readChatLog(log, (transcript) => addOutcome(transcript, response));
}

function addOutcome(transcript: Transcript, response: JsonObject): void {
  const facts = factsOfResponse(response);
  if (transcript.lastReply && response.output) Object.assign(transcript.lastReply, facts);
  if (response.status === "failed")
    transcript.ending = { how: "error", message: asString(dig(response.error, "message")) ?? "" };
  else if (response.status === "cancelled")
    transcript.ending = { how: "aborted", message: "The response was cancelled." };
  else if (response.status === "incomplete") {
    const message = `The response was cut off: ${facts.stopReason ?? "it does not say why"}.`;
    transcript.ending = { how: facts.stopReason === "max_output_tokens" ? "limit" : "incomplete", message };
  }
}
