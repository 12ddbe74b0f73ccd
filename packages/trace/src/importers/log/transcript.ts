import type { Json } from "../../json.ts";
import {
  type Part,
  partsOf,
  type ToolCallPart,
  type ToolResultPart,
  textOf,
  type UnknownPart,
} from "../../message.ts";
import type { StopReason } from "../../run.ts";
import type { Tokens } from "../tokens.ts";

/** How a run ended, where its format says. */
export type Ending = { how: "finished" } | { how: "error" | StopReason; message: string };

/** What a format may know of a model call, beside what was said. */
export interface ReplyFacts {
  model?: string;
  tokens?: Tokens;
  costUsd?: number;
  stopReason?: string;
  error?: string;
  /** When it was asked for, if not at the end of whatever came before. */
  startedAt?: bigint;
}

/** Times are nanoseconds since 1970, or 0 where the format has none. */
export interface Reply extends ReplyFacts {
  type: "reply";
  endedAt: bigint;
  parts: Part[];
  calls: Call[];
}

export interface Call {
  part: ToolCallPart;
  result?: ToolResultPart;
  endedAt: bigint;
  subAgents: Delegation[];
}

export interface Delegation {
  name: string;
  /** Tells it from the other sub-agents of the log, now and when the log has grown. */
  key: string;
  transcript: Transcript;
}

export type Turn =
  | Reply
  | { type: "user"; at: bigint; text: string; unknown: UnknownPart[] }
  /** Something that is kept and shown, but is no step. */
  | { type: "note"; at: bigint; name: string; content: Json; understood: boolean };

/** One agent's conversation, in no format. An importer tells it what happened, in order. */
export class Transcript {
  readonly turns: Turn[] = [];
  readonly system: string[] = [];
  /** All that was said, in the order in which it came. */
  readonly said: Part[] = [];
  /** The sub-agents that no known call started. */
  readonly subAgents: Delegation[] = [];
  /** A later turn clears it, since the run went on. */
  ending: Ending | undefined;
  /** The tool definitions, in any common shape. */
  tools: Json | undefined;
  lastReply: Reply | undefined;
  /** The time of the latest thing that happened. */
  now = 0n;
  #replyIsOpen = false;
  /** Call ids are unique only within a turn, so a result goes to the latest reply that had its id. */
  readonly #waiting = new Map<string | null, { reply: Reply; calls: Call[] }[]>();
  readonly #unanswered = new Set<Call>();

  /** The last reply, if nothing has come after it. Some formats give a reply a piece at a time. */
  get openReply(): Reply | undefined {
    return this.#replyIsOpen ? this.lastReply : undefined;
  }

  /** Whether a call of the last reply has no result yet. */
  get awaitsResult(): boolean {
    return this.#unanswered.size > 0;
  }

  /** Takes the text of a user's message and the parts that are not understood. With no text it is no turn. */
  user(said: string | Part[], at = 0n): void {
    const message = [{ role: "user" as const, parts: typeof said === "string" ? textParts(said) : said }];
    const [text, unknown] = [textOf(message), partsOf(message, "unknown")];
    if (text === null) {
      for (const { kind, content } of unknown) this.unread(kind, content, at);
      return;
    }
    this.turns.push({ type: "user", text, unknown, at });
    this.said.push({ type: "text", content: text });
    this.ending = undefined;
    this.#replyIsOpen = false;
    this.#pass(at);
  }

  reply(parts: readonly Part[], facts: ReplyFacts = {}, at = 0n): Reply {
    const reply: Reply = { type: "reply", parts: [], calls: [], endedAt: at, ...facts };
    reply.startedAt ||= at && this.now && this.now < at ? this.now : at;
    this.turns.push(reply);
    this.lastReply = reply;
    this.ending = undefined;
    this.#unanswered.clear();
    this.extend(reply, parts, at);
    return reply;
  }

  /** Adds to a reply. Some formats put the results of its calls in it too. */
  extend(reply: Reply, parts: readonly Part[], at = 0n): void {
    for (const part of parts) {
      reply.parts.push(part);
      if (part.type === "tool_call_response") this.result(part, at);
      else this.said.push(part);
      if (part.type === "tool_call") this.#open({ part, endedAt: 0n, subAgents: [] }, reply);
    }
    if (at > reply.endedAt) reply.endedAt = at;
    this.#replyIsOpen = reply === this.lastReply;
    this.#pass(at);
  }

  closeReply(): void {
    this.#replyIsOpen = false;
  }

  /** Gives the call that it answers: the one with its id, or else the first of the last reply that waits. */
  result(result: ToolResultPart, at = 0n): Call | undefined {
    const call = this.waitingCall(result.id) ?? this.#firstUnanswered(result.name);
    this.#replyIsOpen = false;
    if (!call) {
      this.unread("a result of no call", result.response, at);
      return undefined;
    }
    call.result = result;
    call.endedAt = at;
    this.#unanswered.delete(call);
    this.said.push(result);
    this.#pass(at);
    return call;
  }

  /** The call with this id that has no result yet. */
  waitingCall(id: string | null): Call | undefined {
    const replies = id === null ? [] : (this.#waiting.get(id) ?? []);
    for (let latest = replies.at(-1); latest; latest = replies.at(-1)) {
      while (latest.calls[0]?.result) latest.calls.shift();
      if (latest.calls[0]) return latest.calls[0];
      replies.pop();
    }
    return undefined;
  }

  note(name: string, content: Json, at = 0n): void {
    this.turns.push({ type: "note", name, content, at, understood: true });
  }

  /** Keeps what the importer does not understand, which the run's warnings then count. */
  unread(kind: string, content: Json, at = 0n): void {
    this.turns.push({ type: "note", name: kind.slice(0, 80), content, at, understood: false });
  }

  #open(call: Call, reply: Reply): void {
    reply.calls.push(call);
    this.#unanswered.add(call);
    const replies = this.#waiting.get(call.part.id) ?? [];
    this.#waiting.set(call.part.id, replies);
    const latest = replies.at(-1);
    if (latest?.reply === reply) latest.calls.push(call);
    else replies.push({ reply, calls: [call] });
  }

  #firstUnanswered(name: string | undefined): Call | undefined {
    for (const call of this.#unanswered) if (name === undefined || call.part.name === name) return call;
    return undefined;
  }

  #pass(at: bigint): void {
    if (at > this.now) this.now = at;
  }
}

export function textParts(text: string | undefined, type: "text" | "reasoning" = "text"): Part[] {
  return text ? [{ type, content: text }] : [];
}

/** The parts that are not understood, without which nothing else of a message should be set aside. */
export function unknownIn(parts: readonly Part[]): Part[] {
  return parts.filter(({ type }) => type === "unknown");
}

export function callPart(id: string | undefined, name: string | undefined, args: Json): ToolCallPart {
  return { type: "tool_call", id: id ?? null, name: name ?? "", arguments: args };
}

export function resultPart(id: string | undefined, response: string, failed = false): ToolResultPart {
  return { type: "tool_call_response", id: id ?? null, response, ...(failed && { is_error: true }) };
}
