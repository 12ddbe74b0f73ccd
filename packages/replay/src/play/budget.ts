import type { Model, ModelReply, ModelRequest } from "@spanreel/models";
import { type PriceOverrides, stringifyJson, UserError } from "@spanreel/trace";
import { costOf, isPriced } from "@spanreel/trace/derive";
import { dollars } from "../wording.ts";

/** On the dear side: most text has about four characters to a token. */
const CHARACTERS_PER_TOKEN = 3;
const LIKELY_OUTPUT_TOKENS = 1024;
/** A conversation grows, so its next call costs more than its last. */
const GROWTH = 1.25;

/** A cap on what live calls may cost. A call starts only if what it is likely to cost still fits. */
export class Budget {
  spentUsd = 0;
  readonly #maxUsd: number;
  readonly #prices: PriceOverrides | undefined;
  readonly #running = new Map<Promise<unknown>, number>();
  #dearest: number | null = null;

  constructor(maxUsd: number, prices?: PriceOverrides) {
    this.#maxUsd = maxUsd;
    this.#prices = prices;
  }

  meter(model: Model): Model {
    if (!isPriced(model.id, model.provider, this.#prices)) {
      throw new UserError(
        `${model.provider}/${model.id} has no price, so --max-cost cannot hold. Give it one with --prices.`,
      );
    }
    return {
      provider: model.provider,
      id: model.id,
      complete: (request): Promise<ModelReply> => this.#call(model, request),
    };
  }

  async #call(model: Model, request: ModelRequest): Promise<ModelReply> {
    const inputTokens = Math.ceil(
      stringifyJson([request.system, request.tools, request.messages]).length / CHARACTERS_PER_TOKEN,
    );
    const estimate =
      this.#costOf(model, {
        inputTokens,
        outputTokens: LIKELY_OUTPUT_TOKENS,
        cacheReadTokens: 0,
        cacheWriteTokens: 0,
        reasoningTokens: 0,
      }) ?? 0;
    const likely = (): number => Math.max(estimate, (this.#dearest ?? 0) * GROWTH);
    const fits = (): boolean =>
      [...this.#running.values()].reduce((sum, held) => sum + held, this.spentUsd + likely()) <= this.#maxUsd;
    // The first call goes alone, since only a reply shows what calls really cost.
    while (this.#running.size > 0 && (this.#dearest === null || !fits()))
      await Promise.race(this.#running.keys());
    if (!fits())
      throw new UserError(
        `Stopped before passing the cost limit of ${dollars(this.#maxUsd)}; ${dollars(this.spentUsd)} was spent.`,
      );

    const held = likely();
    const call = model.complete(request).then((reply) => {
      const cost = this.#costOf(model, reply.usage) ?? held;
      this.spentUsd += cost;
      this.#dearest = Math.max(this.#dearest ?? 0, cost);
      return reply;
    });
    const settled: Promise<unknown> = call.catch(() => {}).finally(() => this.#running.delete(settled));
    this.#running.set(settled, held);
    return call;
  }

  #costOf({ id: model, provider }: Model, usage: ModelReply["usage"]): number | null {
    return costOf({ model, provider, usage }, this.#prices);
  }
}
