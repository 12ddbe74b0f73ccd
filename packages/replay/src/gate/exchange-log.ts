import type { ModelReply, Turn } from "@spanreel/models";
import type { KeptReply } from "@spanreel/models/serving/kept-reply";
import { systemClock } from "@spanreel/runtime/clock";
import {
  type ModelCall,
  type PriceOverrides,
  partsOf,
  type RequestedCall,
  type Step,
  type ToolCall,
  type ToolResultPart,
  type UserTurn,
} from "@spanreel/trace";
import { costOf } from "@spanreel/trace/derive";
import { replyOf } from "@spanreel/trace/derive/span-steps";
import type { RecordedResult } from "../golden/recording.ts";
import type { Prompt } from "../play/prompt-changes.ts";
import type { Answer } from "../play/recorded-tools.ts";
import type { Line } from "./script.ts";

/** One model call of a program's run, whether the program made it or the gate did in its place. */
export interface Exchange {
  /** The turn of the conversation, counted from 0. */
  turn: number;
  /** The exchange whose reply it continues. */
  previous: Exchange | undefined;
  /** The recorded call that answered it, if one did. */
  line: Line | undefined;
  /** What was said to the model since its last reply. */
  said: UserTurn[];
  step: ModelCall;
  providerCalls: ToolCall[];
  /** One for each of the reply's calls. */
  results: ToolCall[];
  /** The calls that the program was running when this request came. */
  during: ToolCall[];
  kept?: KeptReply;
}

export type Opening = Pick<Exchange, "turn" | "previous" | "line"> & { prompt: Prompt; said: string[] };

/** The model calls of a program's run, in the order in which they began. */
export class ExchangeLog {
  readonly exchanges: Exchange[] = [];
  readonly #clock = systemClock();
  readonly #running = new Set<ToolCall>();
  readonly #prices: PriceOverrides | undefined;
  #opened = 0;

  constructor(prices: PriceOverrides | undefined) {
    this.#prices = prices;
  }

  open({ prompt, said, ...place }: Opening): Exchange {
    const now = this.#clock.now();
    const base = { spanId: `call ${++this.#opened}`, subAgent: null, startedAt: now, endedAt: now };
    const blank = {
      text: null,
      reasoning: null,
      calls: [],
      stopReason: null,
      usage: null,
      costUsd: null,
      error: null,
    };
    const asked = { model: String(prompt.settings?.model ?? "") || null, provider: null };
    const exchange: Exchange = {
      ...place,
      said: (place.line ? said : withoutReminders(said, place)).map((text) => ({
        ...base,
        type: "user",
        text,
      })),
      step: { ...(place.line?.step ?? { ...blank, ...asked }), ...base, type: "model", ...prompt },
      providerCalls: place.line?.providerCalls ?? [],
      results: [],
      during: [...this.#running],
    };
    this.exchanges.push(exchange);
    return exchange;
  }

  /** Takes out a call that is to be made again. */
  forget(exchange: Exchange): void {
    this.exchanges.splice(this.exchanges.indexOf(exchange), 1);
  }

  fail({ step }: Exchange, error: string): void {
    Object.assign(step, { error, endedAt: this.#clock.now() });
  }

  close(exchange: Exchange, { message, model, stopReason, usage }: ModelReply, provider: string): void {
    const { step, line } = exchange;
    step.endedAt = this.#clock.now();
    if (!line) {
      const costUsd = costOf({ model, provider, usage }, this.#prices);
      Object.assign(step, { ...replyOf([message]), model, provider, stopReason, usage, costUsd });
      exchange.providerCalls = providerCallsIn(message, step);
    }
    exchange.results = step.calls.map((call, position) => unanswered(call, step, position));
  }

  /** The call has gone to the program. */
  start(call: ToolCall): void {
    this.#running.add(call);
  }

  settle(call: ToolCall, { text, shown, errorClass, items = null }: Answer): void {
    this.#running.delete(call);
    const outcome = errorClass === null ? "ok" : "error";
    Object.assign(call, { outcome, result: text, shown, errorClass, items, endedAt: this.#clock.now() });
  }

  /** The result is the recorded one, or as good as it. */
  settleAs(
    call: ToolCall,
    { outcome, result, shown, errorClass, items, handoff }: ToolCall | RecordedResult,
  ): void {
    this.#running.delete(call);
    Object.assign(call, { outcome, result, shown, errorClass, items, handoff, endedAt: this.#clock.now() });
  }

  /** The calls of an exchange that the program was running, each with the result that these turns bring for it. */
  resultsFor(
    { results }: Exchange,
    turns: readonly Turn[],
    ids: readonly (string | null)[],
  ): [number, ToolResultPart][] {
    const parts = partsOf(turns, "tool_call_response");
    return results.flatMap((call, position) => {
      const at = this.#running.has(call)
        ? parts.findIndex(({ id }) => id === ids[position] || id === null)
        : -1;
      return at < 0 ? [] : parts.splice(at, 1).map((part): [number, ToolResultPart] => [position, part]);
    });
  }
}

/** Some frameworks repeat their last words after each round of calls, which does not make them a new turn. */
function withoutReminders(said: string[], { previous, turn }: Pick<Exchange, "previous" | "turn">): string[] {
  let earlier = previous?.turn === turn && previous.step.calls.length > 0 ? previous : undefined;
  while (earlier?.said.length === 0) earlier = earlier.previous;
  return said.filter((text) => !earlier?.said.some((before) => before.text === text));
}

function unanswered(call: RequestedCall, { spanId, endedAt }: Step, position: number): ToolCall {
  return {
    type: "tool",
    spanId: `${spanId}.${position}`,
    subAgent: null,
    startedAt: endedAt,
    endedAt,
    ...call,
    caller: "model",
    outcome: "unknown",
    result: null,
    errorClass: null,
    items: null,
    cacheHit: false,
  };
}

/** The tools that the provider ran while it wrote a reply. */
function providerCallsIn(message: Turn, step: ModelCall): ToolCall[] {
  const results = partsOf([message], "server_tool_call_response");
  return partsOf([message], "server_tool_call").map(({ id, name, arguments: args }, position) => {
    const result = results.find((candidate) => candidate.id === id);
    return {
      ...unanswered({ callId: id, name, arguments: args }, step, -1 - position),
      caller: "provider",
      outcome: result?.is_error ? "error" : "ok",
      result: result?.response ?? null,
    };
  });
}
