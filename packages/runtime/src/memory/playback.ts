import type { Model, ModelReply, ModelRequest } from "@spanreel/models";
import { canonicalJson, type ModelCall, type RequestedCall, type Step, type ToolCall } from "@spanreel/trace";
import type { ToolResult } from "../tools/tool-result.ts";
import type { Hit } from "./answer-cache.ts";

/** The model that a trace names for a reply from the cache. */
export const CACHE_MODEL = "answer-cache";

const NO_USAGE = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
};

const keyOf = ({ name, arguments: args }: RequestedCall): string => canonicalJson([name, args]);

/**
 * Stands in for the model, and gives an earlier run's replies. A hit is thus a run like any other, which guards,
 * detectors and replay need know nothing about. As soon as anything goes otherwise, the real model takes over.
 */
export class Playback implements Model {
  readonly #live: Model;
  readonly #trustsReads: boolean;
  readonly #replies: ModelCall[];
  /** The calls whose results have yet to be compared. */
  readonly #reads: ToolCall[];
  #hasDiverged = false;

  constructor({ steps, trustsReads }: Hit, live: Model) {
    this.#live = live;
    this.#trustsReads = trustsReads;
    this.#replies = steps.filter((step) => step.type === "model");
    this.#reads = steps.filter((step) => step.type === "tool");
  }

  get provider(): string {
    return this.#next ? "spanreel" : this.#live.provider;
  }

  get id(): string {
    return this.#next ? CACHE_MODEL : this.#live.id;
  }

  /** Whether every reply so far was the earlier run's. */
  get isFaithful(): boolean {
    return !this.#hasDiverged;
  }

  get #next(): ModelCall | undefined {
    return this.#hasDiverged ? undefined : this.#replies[0];
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    if (!this.#next) {
      this.#hasDiverged = true;
      return this.#live.complete(request);
    }
    const { text, calls, stopReason } = this.#next;
    if (text) request.onDelta?.({ type: "text", text });
    const parts = [
      ...(text ? [{ type: "text" as const, content: text }] : []),
      ...calls.map(({ callId, ...call }) => ({
        type: "tool_call" as const,
        id: callId,
        ...structuredClone(call),
      })),
    ];
    return {
      message: { role: "assistant", parts },
      stop: "done",
      stopReason,
      usage: NO_USAGE,
      model: CACHE_MODEL,
    };
  }

  /** The earlier result of a call, if it can be trusted. */
  resultOf(call: RequestedCall): ToolResult | undefined {
    if (!this.#trustsReads || this.#hasDiverged) return undefined;
    const read = this.#reads.find((earlier) => keyOf(earlier) === keyOf(call));
    return read && { text: read.result ?? "", errorClass: null, items: read.items, cacheHit: true };
  }

  /** Follows the run, step by step. */
  observe(step: Step): void {
    if (!isUneventful(step)) this.#hasDiverged = true;
    else if (!isPlayed(step)) return;
    else if (step.type === "model") this.#replies.shift();
    else if (this.#reads.shift()?.result !== step.result) this.#hasDiverged = true;
  }
}

/** Whether it is the model's own reply or call, as against the judge's or one made inside a tool. */
export function isPlayed(step: Step): step is ModelCall | ToolCall {
  if (step.type === "tool") return step.caller === "model";
  return step.type === "model" && step.subAgent?.name !== "judge";
}

/** Nothing failed in it, and nothing had to step in. */
export function isUneventful(step: Step): boolean {
  if (step.type === "model") return step.error === null;
  if (step.type === "tool") return step.outcome === "ok" && step.caller !== "provider";
  return step.type === "user" || step.type === "plan";
}
