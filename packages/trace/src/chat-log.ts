import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { Attr } from "./attributes.ts";
import { asName } from "./dialects/facts.ts";
import {
  asArray,
  asObject,
  canonicalJson,
  dig,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
  toText,
} from "./json.ts";
import { LIMITS } from "./limits.ts";
import { type Message, partsOf, type ToolResultPart, textOf } from "./message.ts";
import { readMessages } from "./messages/messages.ts";
import { type Attributes, type Source, type Span, StatusCode } from "./span.ts";
import { UserError } from "./user-error.ts";

const SOURCE: Source = { resource: {}, scope: { name: "spanreel.chat-log", version: "", attributes: {} } };

/** The tools are most of a record, and the same in thousands of them, so they are put in canonical form once. */
const toolDigests = new LRUCache<string, string>({
  maxSize: 4_000_000,
  sizeCalculation: (_, text): number => text.length,
  memoMethod: (text): string => hash("sha256", canonicalJson(parseJson(text))),
});

/** Where a file's records share their list, it is written as text once too. */
const toolTexts = new WeakMap<Json[], string>();

/**
 * A chat log as the spans that would have recorded it, so that it is stored, exported and read like any trace.
 * They have no times, and the same record always gives the same ids.
 */
export function chatLogToSpans(log: JsonObject): Span[] {
  const messages = messagesOf(log);
  const tools = textOfTools(log.tools ?? log.functions);
  const traceId = hash(
    "sha256",
    canonicalJson({ ...log, tools: tools ? toolDigests.memo(tools) : null }),
  ).slice(0, 32);
  const spans: Span[] = [];
  const add = (name: string, attributes: Record<string, Attributes[string] | undefined>): Span => {
    const known: Attributes = { [Attr.order]: BigInt(spans.length) };
    for (const [key, value] of Object.entries(attributes)) if (value !== undefined) known[key] = value;
    const span: Span = {
      traceId,
      spanId: (spans.length + 1).toString(16).padStart(16, "0"),
      parentSpanId: spans[0]?.spanId ?? null,
      name,
      kind: 1,
      startTime: 0n,
      endTime: 0n,
      status: { code: StatusCode.unset, message: "" },
      attributes: known,
      droppedAttributes: 0,
      events: [],
      links: [],
      source: SOURCE,
    };
    spans.push(span);
    return span;
  };

  const model = asName(log.model);
  const system = textOf([
    ...readMessages(log.system, "system"),
    ...messages.filter(({ role }) => role === "system"),
  ]);
  add("chat log", {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": asName(log.agent ?? dig(log.metadata, "agent")),
    "gen_ai.request.model": model,
    "gen_ai.system_instructions":
      system === null ? undefined : stringifyJson([{ type: "text", content: system }]),
    "gen_ai.tool.definitions": tools,
    "user.id": asName(log.user ?? dig(log.metadata, "userId") ?? dig(log.metadata, "user_id")),
    "gen_ai.conversation.id": asName(
      dig(log.metadata, "conversationId") ?? dig(log.metadata, "conversation_id"),
    ),
    [Attr.externalId]: asName(log.id),
    [Attr.metadata]: asJsonText(asObject(log.metadata)),
    [Attr.scores]: asJsonText(asObject(log.scores)),
  });

  const unanswered = new OpenCalls();
  for (const message of messages) {
    for (const result of partsOf([message], "tool_call_response")) unanswered.answer(result);
    const text = message.role === "user" ? textOf([message]) : null;
    if (text !== null) {
      add("user", {
        [Attr.kind]: "user",
        "gen_ai.input.messages": stringifyJson([{ role: "user", parts: [{ type: "text", content: text }] }]),
      });
    }
    if (message.role !== "assistant") continue;
    add(`chat ${model ?? ""}`.trim(), {
      "gen_ai.operation.name": "chat",
      "gen_ai.output.messages": stringifyJson([message]),
    });
    unanswered.startTurn(
      partsOf([message], "tool_call").map((call) =>
        add(`execute_tool ${call.name}`, {
          "gen_ai.operation.name": "execute_tool",
          "gen_ai.tool.name": call.name,
          "gen_ai.tool.call.id": call.id ?? undefined,
          "gen_ai.tool.call.arguments": call.arguments === null ? undefined : toText(call.arguments),
          [Attr.toolUnanswered]: true,
        }),
      ),
    );
  }
  if (spans.length > LIMITS.spansPerTrace)
    throw new UserError(`a chat log has over ${LIMITS.spansPerTrace} steps`);
  return spans;
}

function messagesOf(log: JsonObject): Message[] {
  const messages = asArray(log.messages);
  if (!messages) throw new UserError('"messages" is not a list');
  const bad = messages.findIndex((message) => !isObject(message) || !(message.role ?? message.type));
  if (bad >= 0) throw new UserError(`message ${bad + 1} has no "role"`);
  return readMessages(messages);
}

function textOfTools(tools: Json | undefined): string | undefined {
  if (!Array.isArray(tools)) return asJsonText(tools);
  const text = toolTexts.get(tools) ?? stringifyJson(tools);
  toolTexts.set(tools, text);
  return text;
}

function asJsonText(value: Json | undefined): string | undefined {
  return value === undefined || value === null ? undefined : stringifyJson(value);
}

/** Call ids are unique only within a turn, so a result goes to the latest call that had its id. */
class OpenCalls {
  readonly #byId = new Map<unknown, Span[]>();
  #turn = new Set<Span>();

  startTurn(calls: Span[]): void {
    this.#turn = new Set(calls);
    for (const call of calls.toReversed()) {
      const id = call.attributes["gen_ai.tool.call.id"];
      const sameId = this.#byId.get(id) ?? [];
      this.#byId.set(id, sameId);
      sameId.push(call);
    }
  }

  answer({ id, name, response, is_error }: ToolResultPart): void {
    const call = this.#byId.get(id)?.pop() ?? this.#firstOfTurn(name);
    if (!call || !(Attr.toolUnanswered in call.attributes)) return;
    this.#turn.delete(call);
    const { [Attr.toolUnanswered]: _, ...attributes } = call.attributes;
    call.attributes = Object.assign(attributes, { "gen_ai.tool.call.result": response });
    if (is_error) call.status = { code: StatusCode.error, message: "" };
  }

  #firstOfTurn(name: string | undefined): Span | undefined {
    for (const call of this.#turn)
      if (name === undefined || call.attributes["gen_ai.tool.name"] === name) return call;
    return undefined;
  }
}
