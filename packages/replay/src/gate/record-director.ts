import { type ModelReply, resolveModel } from "@spanreel/models";
import { isPassing, keepRefusal, keepReply } from "@spanreel/models/serving/kept-reply";
import { messageOf, type ToolCall, type ToolResultPart } from "@spanreel/trace";
import type { Exchange, ExchangeLog } from "./exchange-log.ts";
import type { Asking, Director } from "./gate.ts";

/** Lets everything through, as it is and as soon as it comes, and reads a copy. */
export class RecordDirector implements Director {
  /** Why the last model call failed, if it did. */
  error: string | null = null;
  readonly #log: ExchangeLog;
  readonly #model: string | undefined;
  readonly #signal: AbortSignal;

  /** `model` answers in place of the one that the program asks for. */
  constructor(log: ExchangeLog, model: string | undefined, signal: AbortSignal) {
    this.#log = log;
    this.#model = model;
    this.#signal = signal;
  }

  accept({ results }: Exchange, position: number, { response, is_error }: ToolResultPart): void {
    this.#log.settle(results[position] as ToolCall, {
      text: response,
      errorClass: is_error ? "unknown" : null,
    });
  }

  async ask({ call, exchange, turns, sendNow }: Asking): Promise<ModelReply> {
    const { native, ...request } = call.request(turns);
    try {
      const model = resolveModel(this.#model ?? `${call.received.api.provider}/${call.id}`);
      const reply = await model.complete({
        ...request,
        native: native && { ...native, onResponse: sendNow },
        signal: this.#signal,
      });
      this.#log.close(exchange, reply, model.provider);
      exchange.kept = keepReply(call, reply);
      this.error = null;
      return reply;
    } catch (error) {
      this.error = messageOf(error);
      this.#log.fail(exchange, this.error);
      // A busy server says nothing of the agent, whose client will ask again.
      if (isPassing(error)) this.#log.forget(exchange);
      else exchange.kept = await keepRefusal(error);
      throw error;
    }
  }
}
