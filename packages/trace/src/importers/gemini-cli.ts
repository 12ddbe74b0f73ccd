import { asCount } from "../dialects/facts.ts";
import { asObject, asString, dig, type Json, type JsonObject, toText } from "../json.ts";
import { type Part, partsOf, textOf } from "../message.ts";
import { readParts } from "../messages/parts.ts";
import { listAt, objectsIn, timeOf } from "./fields.ts";
import type { Log, Session, SessionImporter } from "./importer.ts";
import { sessionLog } from "./log/logs.ts";
import { callPart, resultPart, Transcript, textParts } from "./log/transcript.ts";
import { sumOf, type Tokens } from "./tokens.ts";

/** A chat under `~/.gemini/tmp`: one document, or a header and then a line for each change. */
export const geminiCli: SessionImporter = {
  telltale: /"projectHash"/,
  recognizes: (record) => "sessionId" in record && "projectHash" in record,
  open: () => new Chat(),
};

class Chat implements Session {
  #header: JsonObject | undefined;
  /** A message is written again, under its id, when its calls end or its usage is known. */
  readonly #messages = new Map<Json, JsonObject>();

  endsBefore(record: JsonObject): boolean {
    return this.#header !== undefined && geminiCli.recognizes(record);
  }

  add(record: JsonObject): void {
    if (geminiCli.recognizes(record)) {
      this.#header = record;
      if ("messages" in record) for (const message of listAt(record, "messages")) this.#keep(message);
    } else if ("$set" in record) {
      // A later list, like a `$patch`, is the history as the model now sees it. What happened is already known.
      if (this.#messages.size === 0)
        for (const message of objectsIn(dig(record.$set, "messages"))) this.#keep(message);
    } else if (!("$patch" in record)) this.#keep(record);
  }

  end(damage: readonly string[]): Log[] {
    const transcript = new Transcript();
    const messages = [...this.#messages.values()];
    const isCopy = (index: number): boolean => index < messages.length - 1 && isSynthetic(messages[index]);
    for (const [index, message] of messages.entries()) {
      if (!isCopy(index) && !(message.type === "user" && index > 0 && isCopy(index + 1)))
        addMessage(transcript, message);
    }
    const header = this.#header ?? {};
    const id = asString(header.sessionId);
    const agent = header.kind === "subagent" ? "gemini-cli sub-agent" : "gemini-cli";
    const about = { format: "gemini-cli", id, agent, conversationId: id };
    return sessionLog(about, transcript, { damage, record: header.messages ? header : undefined });
  }

  #keep(message: JsonObject): void {
    this.#messages.set(message.id ?? this.#messages.size, message);
  }
}

/** When it compresses a chat, the CLI records the history that it made up or kept, with no model or usage. */
function isSynthetic(message: JsonObject = {}): boolean {
  const { type, content, model, tokens, toolCalls } = message;
  return type === "gemini" && Array.isArray(content) && !model && !tokens && !toolCalls;
}

function addMessage(transcript: Transcript, message: JsonObject): void {
  const at = timeOf(message.timestamp);
  const parts = readParts(message.content);
  const text = textOf([{ role: "user", parts }]) ?? "";
  if (message.type === "gemini") addReply(transcript, message, parts, at);
  else if (message.type === "user") {
    const results = partsOf([{ role: "user", parts }], "tool_call_response");
    for (const result of results) if (transcript.waitingCall(result.id)) transcript.result(result, at);
    if (/^\s*<(?:session|hook)_context>/.test(text)) transcript.note("context", text, at);
    else if (results.length === 0) transcript.user(parts, at);
  } else if (message.type === "error" || message.type === "info" || message.type === "warning") {
    transcript.note(message.type, text, at);
    if (message.type === "error" && text.startsWith("[API Error"))
      transcript.ending = { how: "error", message: text };
    else if (text === "Request cancelled.") transcript.ending = { how: "aborted", message: text };
  } else if ("$rewindTo" in message) transcript.note("rewound", message);
  else transcript.unread(asString(message.type) ?? "a message with no type", message, at);
}

/** A command that could be started has the status `success`, however it ended. */
const BAD_EXIT = /^Exit Code: -?[1-9]/m;

function addReply(transcript: Transcript, message: JsonObject, content: Part[], at: bigint): void {
  const calls = message.toolCalls ? listAt(message, "toolCalls") : [];
  const thoughts = objectsIn(message.thoughts).map(({ subject, description }) =>
    [subject, description].filter(asString).join(": "),
  );
  const parts = [
    ...textParts(thoughts.join("\n"), "reasoning"),
    ...content.filter(({ type }) => type !== "tool_call" || calls.length === 0),
    ...calls.map(({ id, name, args }) => callPart(asString(id), asString(name), args ?? null)),
  ];
  transcript.reply(parts, { model: asString(message.model), tokens: tokensIn(message.tokens) }, at);
  for (const { id, name, result, status, timestamp } of calls) {
    // The results of the calls beside it may be there too.
    const responses = objectsIn(result).map((part) => asObject(part.functionResponse) ?? {});
    const response = (responses.find((part) => part.id === id) ?? responses[0])?.response;
    const output = dig(response, "output") ?? dig(response, "error") ?? response ?? result ?? null;
    const text = toText(output ?? "");
    const exitedBadly = name === "run_shell_command" && BAD_EXIT.test(text.slice(-300));
    const failed = status === "error" || status === "cancelled" || exitedBadly;
    if (output !== null || failed || status === "success")
      transcript.result(resultPart(asString(id), text, failed), timeOf(timestamp));
  }
}

/** Gemini counts thoughts apart from the output, and what its own tools read apart from the input. */
function tokensIn(value: Json | undefined): Tokens | undefined {
  const { input, output, cached, thoughts, tool } = asObject(value) ?? {};
  if (input === undefined) return undefined;
  return {
    input: sumOf(input, tool),
    output: sumOf(output, thoughts),
    cacheRead: asCount(cached),
    reasoning: asCount(thoughts),
  };
}
