import { type Json, type Part, stringifyJson, type Usage, UserError } from "@spanreel/trace";
import type { Model, ModelReply, ModelRequest, StopCause } from "./model.ts";

export interface ScriptedCall {
  tool: string;
  /** A string stands for arguments that were not JSON. */
  args?: Json;
  id?: string;
}

export interface ScriptedTurn {
  text?: string;
  reasoning?: string;
  calls?: readonly ScriptedCall[];
  stop?: StopCause;
  /** What is left out is estimated from the length of the text. `null` reports no usage. */
  usage?: Partial<Usage> | null;
}

/** An answer, a call, parallel calls, a reply in full, or an error for the model to throw. */
export type ScriptedReply = string | ScriptedCall | readonly ScriptedCall[] | ScriptedTurn | Error;

/** Computes a reply. `index` counts the model's calls from 0. */
export type Responder = (request: ModelRequest, index: number) => ScriptedReply | Promise<ScriptedReply>;

/** One entry for each call that is expected, or one function that answers them all. */
export type Script = readonly (ScriptedReply | Responder)[] | Responder;

export interface ScriptedModel extends Model {
  /** What it has been asked so far. */
  readonly requests: readonly ModelRequest[];
  /** Throws unless every reply was used and no other was asked for. */
  assertDone(): void;
}

const CHARACTERS_PER_TOKEN = 4;

/** A model for tests and demos. Its provider is `scripted`, so that no trace passes it off as a real one. */
export function scriptedModel(script: Script, { id = "scripted" }: { id?: string } = {}): ScriptedModel {
  const requests: ModelRequest[] = [];
  const mismatch = (replies: number): UserError =>
    new UserError(`The script of "${id}" expects ${replies} model call(s), but ${requests.length} came.`);

  return {
    provider: "scripted",
    id,
    requests,
    async complete(request: ModelRequest): Promise<ModelReply> {
      request.signal?.throwIfAborted();
      // The loop goes on adding to its list of messages.
      const index = requests.push({ ...request, messages: [...request.messages] }) - 1;
      const entry = typeof script === "function" ? script : script[index];
      if (entry === undefined) throw mismatch(script.length);
      const turn = toTurn(typeof entry === "function" ? await entry(request, index) : entry);
      if (turn.reasoning) request.onDelta?.({ type: "reasoning", text: turn.reasoning });
      if (turn.text) request.onDelta?.({ type: "text", text: turn.text });

      const parts = toParts(turn, index);
      const stop = turn.stop ?? "done";
      return {
        message: { role: "assistant", parts },
        stop,
        stopReason: stop !== "done" ? stop : turn.calls?.length ? "tool_call" : "stop",
        usage: turn.usage === null ? null : usageOf(request, parts, turn.usage),
        model: id,
      };
    },
    assertDone(): void {
      if (typeof script !== "function" && requests.length !== script.length) throw mismatch(script.length);
    },
  };
}

function toTurn(reply: ScriptedReply): ScriptedTurn {
  if (reply instanceof Error) throw reply;
  if (typeof reply === "string") return { text: reply };
  if ("tool" in reply) return { calls: [reply] };
  return "length" in reply ? { calls: reply } : reply;
}

function toParts({ reasoning, text, calls = [] }: ScriptedTurn, index: number): Part[] {
  const parts: Part[] = [];
  if (reasoning) parts.push({ type: "reasoning", content: reasoning });
  if (text) parts.push({ type: "text", content: text });
  for (const [place, { tool, args = {}, id }] of calls.entries()) {
    parts.push({
      type: "tool_call",
      id: id ?? `call_${index + 1}_${place + 1}`,
      name: tool,
      arguments: args,
    });
  }
  return parts;
}

function usageOf(
  { system, tools, messages }: ModelRequest,
  parts: Part[],
  given: Partial<Usage> = {},
): Usage {
  return {
    inputTokens: given.inputTokens ?? estimateTokens([system, tools, messages.map((turn) => turn.parts)]),
    outputTokens: given.outputTokens ?? estimateTokens(parts),
    cacheReadTokens: given.cacheReadTokens ?? 0,
    cacheWriteTokens: given.cacheWriteTokens ?? 0,
    reasoningTokens: given.reasoningTokens ?? 0,
  };
}

function estimateTokens(content: unknown): number {
  return Math.ceil(stringifyJson(content).length / CHARACTERS_PER_TOKEN);
}
