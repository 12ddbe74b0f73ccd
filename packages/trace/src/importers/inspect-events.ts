import { asCount } from "../dialects/facts.ts";
import { asArray, asObject, asString, dig, isObject, type Json, type JsonObject, toText } from "../json.ts";
import type { Part } from "../message.ts";
import { readArguments, readParts, textIn } from "../messages/parts.ts";
import { listAt, matches, numberIn, objectsIn, timeOf } from "./fields.ts";
import { addMessage } from "./log/messages.ts";
import { type Call, callPart, type ReplyFacts, resultPart, Transcript, textParts } from "./log/transcript.ts";
import { statedCost, sumOf, type Tokens } from "./tokens.ts";

/**
 * An Inspect sample's `messages` are only what was left at its end. Its events have every call, with its
 * time and usage, and those of sub-agents.
 */
export function transcriptOfSample(sample: JsonObject): Transcript {
  const reader = new EventReader(sample);
  const main = new Thread();
  reader.read(objectsIn(sample.events ?? dig(sample.transcript, "events")), main);
  const messages = listAt(sample, "messages").map((message) => reader.resolved(message));
  if (main.transcript.lastReply) main.addFresh(messages, 0n);
  else for (const message of messages) main.add(message, 0n);
  // A sample that failed as it was set up has only its input.
  if (main.transcript.said.length === 0 && typeof sample.input === "string")
    main.transcript.user(sample.input);
  return main.transcript;
}

/** Where the events of one of Inspect's spans go. */
interface Place {
  /** Null in a scorer, whose calls of a model are not the agent's. */
  thread: Thread | null;
  /** In a tool: its call, and the sub-agent that it runs if it calls a model. */
  tool?: { key: string; name: string; call?: Call; thread?: Thread };
}

/** Events that are no part of the conversation, or that the sample's own fields repeat. */
const PLUMBING =
  /^(?:anchor|approval|branch|checkpoint|error|info|input|interrupt|logger|sample_(?:init|limit)|sandbox|score(?:_edit)?|span_end|state|step|store|subtask)$/;

class EventReader {
  readonly #attachments: JsonObject;
  readonly #pool: JsonObject[];
  readonly #places = new Map<Json | undefined, Place>();

  constructor({ attachments, transcript, events_data }: JsonObject) {
    this.#attachments = asObject(attachments ?? dig(transcript, "content")) ?? {};
    this.#pool = objectsIn(dig(events_data, "messages"));
  }

  read(events: readonly JsonObject[], top: Thread): void {
    let lastTool: Place["tool"];
    for (const event of events) {
      // Before there were spans, scoring began with a step.
      if (event.event === "step" && event.type === "scorer") return;
      const begins = event.event === "span_begin";
      const place = this.#places.get(begins ? event.parent_id : event.span_id) ?? { thread: top };
      if (begins) {
        const inner = placeInside(event, place);
        this.#places.set(event.id, inner);
        if (event.type === "tool") lastTool = inner.tool;
      } else if (event.event === "model") this.#addModelCall(event, threadAt(place));
      else if (event.event === "compaction") threadAt(place)?.transcript.note("compaction", event);
      else if (event.event === "tool") {
        // A tool's event comes first in its span, but names the span around that.
        const call = this.#addResult(event, place.tool === lastTool ? place.thread : threadAt(place));
        if (lastTool) lastTool.call ??= call;
      } else if (!matches(PLUMBING, event.event))
        top.transcript.unread(asString(event.event) ?? "an event of no kind", event);
    }
  }

  /** Long texts are kept once, and named wherever they are used. */
  resolved<Value extends Json>(value: Value): Value {
    if (Array.isArray(value)) return value.map((item) => this.resolved(item)) as Value;
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.resolved(item)]),
      ) as Value;
    const name = typeof value === "string" && /^(?:attachment|tc):\/\/(\w+)$/.exec(value)?.[1];
    return ((name && asString(this.#attachments[name])) || value) as Value;
  }

  #addModelCall(event: JsonObject, thread: Thread | null): void {
    if (!thread) return;
    const startedAt = timeOf(event.timestamp);
    const pooled = asArray(event.input_refs)?.flatMap((range) =>
      this.#pool.slice(numberIn(dig(range, 0)), numberIn(dig(range, 1))),
    );
    const input = pooled ?? objectsIn(event.input);
    const lastReply = input.findLastIndex(({ role }) => role === "assistant");
    const needed = input.filter(({ role }, index) => index >= lastReply || role === "system");
    thread.addFresh(this.resolved(needed), startedAt);
    if (event.tools) thread.offer(this.resolved(objectsIn(event.tools)));

    const { model, choices, usage, error } = asObject(event.output) ?? {};
    const message = this.resolved(asObject(dig(choices, 0, "message")) ?? {});
    const facts: ReplyFacts = {
      model: asString(model),
      tokens: tokensIn(usage),
      costUsd: statedCost(dig(usage, "total_cost")),
      stopReason: asString(dig(choices, 0, "stop_reason")),
      error: asString(event.error ?? error),
      startedAt,
    };
    thread.add({ ...message, role: "assistant" }, timeOf(event.completed) || startedAt, facts);
  }

  #addResult(event: JsonObject, thread: Thread | null): Call | undefined {
    const call = thread?.transcript.waitingCall(asString(event.id) ?? null);
    if (!thread || !call) return undefined;
    const { id = null, result = null, error = null } = event;
    const at = timeOf(event.completed ?? event.timestamp);
    const failure = error ?? (event.failed === true ? { message: "The tool raised an exception." } : null);
    if (event.pending !== true)
      thread.add(this.resolved({ role: "tool", tool_call_id: id, content: result, error: failure }), at);
    // Before there were spans, a sub-agent's events were inside its call's.
    const inner = new Thread();
    this.read(objectsIn(event.events), inner);
    if (inner.transcript.lastReply)
      call.subAgents.push({ name: call.part.name, key: toText(id), transcript: inner.transcript });
    return call;
  }
}

function placeInside({ type, id, name }: JsonObject, around: Place): Place {
  if (type === "scorer" || type === "scorers") return { thread: null };
  if (type === "agent" && around.tool && !around.tool.thread) around.tool.name = toText(name ?? "");
  if (type !== "tool") return around;
  const thread = around.tool ? (around.tool.thread ?? around.thread) : around.thread;
  return { thread, tool: { key: toText(id ?? ""), name: toText(name ?? "") } };
}

function threadAt({ thread, tool }: Place): Thread | null {
  if (!thread || !tool) return thread;
  if (!tool.thread) {
    tool.thread = new Thread();
    const { key, name, thread: own } = tool;
    (tool.call ?? thread.transcript).subAgents.push({ key, name, transcript: own.transcript });
  }
  return tool.thread;
}

class Thread {
  readonly transcript = new Transcript();
  readonly #seen = new Set<string>();
  readonly #tools = new Map<Json | undefined, JsonObject>();

  offer(tools: readonly JsonObject[]): void {
    for (const tool of tools) this.#tools.set(tool.name, tool);
    this.transcript.tools = [...this.#tools.values()];
  }

  /** Adds the system prompts and what follows the last reply, once each: every call is sent them again. */
  addFresh(messages: readonly JsonObject[], at: bigint): void {
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    for (const [index, message] of messages.entries()) {
      const isSystem = message.role === "system";
      if (index <= lastReply && !isSystem) continue;
      const identity = toText(isSystem ? (message.content ?? "") : (message.id ?? [lastReply, message]));
      if (!this.#seen.has(identity)) this.add(message, at);
      this.#seen.add(identity);
    }
  }

  add(message: JsonObject, at: bigint, facts: ReplyFacts = {}): void {
    const { transcript } = this;
    if (message.role === "assistant") {
      const calls = objectsIn(message.tool_calls).map((call) =>
        callPart(asString(call.id), asString(call.function), readArguments(call.arguments)),
      );
      const said = (asArray(message.content) ?? [message.content ?? null]).flatMap(replyParts);
      transcript.reply([...said, ...calls], facts, at);
    } else if (message.role === "tool") {
      const error = asString(dig(message.error, "message"));
      const result = resultPart(
        asString(message.tool_call_id),
        error ?? textIn(message.content),
        !!message.error,
      );
      if (transcript.waitingCall(result.id)) transcript.result(result, at);
    } else addMessage(transcript, message, {}, at);
  }
}

function replyParts(part: Json): Part[] {
  const {
    type,
    reasoning,
    summary,
    redacted,
    id,
    name,
    result,
    error,
    arguments: args,
  } = asObject(part) ?? {};
  if (type === "reasoning") return textParts(asString(redacted === true ? summary : reasoning), "reasoning");
  if (type !== "tool_use") return readParts(part);
  // A tool that the provider ran, with its result.
  return [
    { ...callPart(asString(id), asString(name), readArguments(args)), type: "server_tool_call" },
    { ...resultPart(asString(id), textIn(error ?? result), !!error), type: "server_tool_call_response" },
  ];
}

/** The input count leaves the cache out. In early logs OpenAI's did not, which the total shows. */
function tokensIn(usage: Json | undefined): Tokens | undefined {
  if (!isObject(usage)) return undefined;
  const { input_tokens, output_tokens, input_tokens_cache_read, input_tokens_cache_write } = usage;
  const holdsCache = sumOf(input_tokens, output_tokens) === usage.total_tokens;
  const cached = holdsCache ? 0 : sumOf(input_tokens_cache_read, input_tokens_cache_write);
  return {
    input: sumOf(input_tokens) + cached,
    output: sumOf(output_tokens),
    cacheRead: asCount(input_tokens_cache_read),
    cacheWrite: asCount(input_tokens_cache_write),
    reasoning: asCount(usage.reasoning_tokens),
  };
}
