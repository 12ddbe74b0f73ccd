import { Attr } from "../../attributes.ts";
import { type Json, type JsonObject, stringifyJson, toText } from "../../json.ts";
import { LIMITS } from "../../limits.ts";
import { type Source, type Span, StatusCode } from "../../span.ts";
import { UserError } from "../../user-error.ts";
import { digestOf, jsonText, known, type MaybeAttributes } from "../fields.ts";
import { tokenAttributes } from "../tokens.ts";
import type { Call, Delegation, Ending, Reply, Transcript, Turn } from "./transcript.ts";

/** What a log says of its run as a whole. */
export interface About {
  /** Names the importer in the spans' scope, such as `claude-code`. */
  format: string;
  /** The log's own id. */
  id?: string;
  agent?: string;
  agentVersion?: string;
  model?: string;
  provider?: string;
  userId?: string;
  conversationId?: string;
  metadata?: JsonObject;
  scores?: JsonObject;
}

/**
 * A log as the spans that would have recorded it, so that it is stored, exported and read like any trace.
 * A step's span keeps its id when the log grows, and so do the findings that name it and their marks.
 */
export function logSpans(traceId: string, about: About, transcript: Transcript): Span[] {
  const scope = { name: `spanreel.${about.format}`, version: "", attributes: {} };
  const trace: Trace = { traceId, source: { resource: {}, scope }, spans: [] };
  new AgentWriter(trace, "", about.model).write(transcript, null, about.format.replaceAll("-", " "), {
    "gen_ai.agent.name": about.agent,
    "gen_ai.agent.version": about.agentVersion,
    "gen_ai.request.model": about.model,
    "gen_ai.provider.name": about.provider,
    "user.id": about.userId,
    "gen_ai.conversation.id": about.conversationId,
    [Attr.externalId]: about.id,
    [Attr.metadata]: jsonText(about.metadata),
    [Attr.scores]: jsonText(about.scores),
  });
  if (trace.spans.length > LIMITS.spansPerTrace)
    throw new UserError(`a log has over ${LIMITS.spansPerTrace} steps`);
  return trace.spans;
}

interface Trace {
  traceId: string;
  source: Source;
  spans: Span[];
}

/** Writes the spans of one agent, which are numbered apart from those of its sub-agents. */
class AgentWriter {
  readonly #trace: Trace;
  readonly #key: string;
  readonly #model: string | undefined;
  readonly #counts = { step: 0, note: 0 };

  constructor(trace: Trace, key: string, model: string | undefined) {
    this.#trace = trace;
    this.#key = key;
    this.#model = model;
  }

  write(transcript: Transcript, parent: Span | null, name: string, attributes: MaybeAttributes): void {
    const { system, tools, ending, turns, subAgents } = transcript;
    const first = this.#trace.spans.length;
    const agent = this.#add("step", parent, name, 0n, 0n, {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.system_instructions":
        system.length === 0 ? undefined : stringifyJson([{ type: "text", content: system.join("\n\n") }]),
      "gen_ai.tool.definitions": textOfTools(tools),
      ...attributes,
    });
    if (ending) end(agent, ending);
    for (const turn of turns) this.#turn(turn, agent);
    for (const subAgent of subAgents) this.#subAgent(subAgent, agent);
    for (const { startTime, endTime } of this.#trace.spans.slice(first)) {
      if (startTime !== 0n && (agent.startTime === 0n || startTime < agent.startTime))
        agent.startTime = startTime;
      if (endTime > agent.endTime) agent.endTime = endTime;
    }
  }

  #turn(turn: Turn, agent: Span): void {
    if (turn.type === "reply") this.#reply(turn, agent);
    else if (turn.type === "user") {
      this.#add("step", agent, "user", turn.at, turn.at, {
        [Attr.kind]: "user",
        "gen_ai.input.messages": stringifyJson([
          { role: "user", parts: [{ type: "text", content: turn.text }, ...turn.unknown] },
        ]),
      });
    } else {
      const name = turn.understood ? turn.name : `not understood: ${turn.name}`;
      this.#add("note", agent, name, turn.at, turn.at, {
        [Attr.unread]: turn.understood ? undefined : turn.name,
        [Attr.content]: toText(turn.content),
      });
    }
  }

  #reply(reply: Reply, agent: Span): void {
    const name = `chat ${reply.model ?? this.#model ?? ""}`.trim();
    const span = this.#add("step", agent, name, reply.startedAt ?? 0n, reply.endedAt, {
      "gen_ai.operation.name": "chat",
      "gen_ai.output.messages": stringifyJson([{ role: "assistant", parts: reply.parts }]),
      "gen_ai.response.model": reply.model,
      "gen_ai.response.finish_reasons": reply.stopReason === undefined ? undefined : [reply.stopReason],
      [Attr.costUsd]: reply.costUsd,
      ...tokenAttributes(reply.tokens),
    });
    if (reply.error !== undefined) span.status = { code: StatusCode.error, message: reply.error };
    for (const call of reply.calls) this.#call(call, agent, reply.endedAt);
  }

  #call({ part, result, endedAt, subAgents }: Call, agent: Span, askedAt: bigint): void {
    // A call may run while the rest of its reply is still being written.
    const startedAt = endedAt !== 0n && endedAt < askedAt ? endedAt : askedAt;
    const span = this.#add("step", agent, `execute_tool ${part.name}`, startedAt, endedAt, {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": part.name,
      "gen_ai.tool.call.id": part.id ?? undefined,
      "gen_ai.tool.call.arguments": part.arguments === null ? undefined : toText(part.arguments),
      "gen_ai.tool.call.result": result?.response,
      [Attr.toolUnanswered]: result ? undefined : true,
    });
    if (result?.is_error) span.status = { code: StatusCode.error, message: "" };
    for (const subAgent of subAgents) this.#subAgent(subAgent, span);
  }

  #subAgent({ name, key, transcript }: Delegation, parent: Span): void {
    const writer = new AgentWriter(this.#trace, `${this.#key}/${key}`, undefined);
    writer.write(transcript, parent, `invoke_agent ${name}`, { "gen_ai.agent.name": name });
  }

  #add(
    kind: "step" | "note",
    parent: Span | null,
    name: string,
    start: bigint,
    end: bigint,
    attributes: MaybeAttributes,
  ): Span {
    const { traceId, source, spans } = this.#trace;
    const number = ++this.#counts[kind];
    const isPlain = kind === "step" && this.#key === "";
    attributes[Attr.order] = BigInt(spans.length);
    const span: Span = {
      traceId,
      spanId: isPlain ? number.toString(16).padStart(16, "0") : digestOf(this.#key, kind, number).slice(16),
      parentSpanId: parent?.spanId ?? null,
      name,
      kind: 1,
      startTime: start || end,
      endTime: end > start ? end : start,
      status: { code: StatusCode.unset, message: "" },
      attributes: known(attributes),
      droppedAttributes: 0,
      events: [],
      links: [],
      source,
    };
    spans.push(span);
    return span;
  }
}

function end(agent: Span, ending: Ending): void {
  if (ending.how === "finished") agent.status = { code: StatusCode.ok, message: "" };
  else if (ending.how === "error") agent.status = { code: StatusCode.error, message: ending.message };
  else Object.assign(agent.attributes, { [Attr.stopReason]: ending.how, [Attr.stopMessage]: ending.message });
}

const toolTexts = new WeakMap<Json[], string>();

/** Where a file's records share their list of tools, it is written as text once. */
export function textOfTools(tools: Json | undefined): string | undefined {
  if (!Array.isArray(tools)) return jsonText(tools);
  const text = toolTexts.get(tools) ?? stringifyJson(tools);
  toolTexts.set(tools, text);
  return text;
}
