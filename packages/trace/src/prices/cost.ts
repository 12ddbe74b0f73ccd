import { calcPrice, findProvider, type PriceCalculation } from "@pydantic/genai-prices";
import type { ModelCall, Usage } from "../step.ts";
import type { ModelPrice, PriceOverrides } from "./overrides.ts";

export interface PricedCall {
  model: string | null;
  provider: string | null;
  usage: Usage | null;
  /** Milliseconds since 1970, since prices change. The present if left out. */
  at?: number | null;
}

const LOCAL_PROVIDER = /ollama|vllm|llama[._-]?cpp|lm[ _-]?studio|mlx|local|scripted/i;
/** As in `deepseek-r1:8b`, which the price list would match to the hosted model. Bedrock's `:0` is no tag. */
const LOCAL_TAG = /^(?!ft:|arn:)[^:]+:(?!\d+$)/;

const NO_USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
};

/** US dollars, or null when the usage is unknown or the model has no price. */
export function costOf({ model, provider, usage, at }: PricedCall, prices?: PriceOverrides): number | null {
  if (model === null || usage === null) return null;
  const override = overrideFor(model, provider, prices);
  if (override) return costAt(override, usage);
  return listed(model, provider, usage, at)?.total_price ?? null;
}

export function isPriced(model: string, provider: string | null, prices?: PriceOverrides): boolean {
  return costOf({ model, provider, usage: NO_USAGE }, prices) !== null;
}

/** In tokens, where the user or the price list gives it. */
export function contextWindowOf({ model, provider, contextWindow }: ModelCall): number | null {
  if (contextWindow) return contextWindow;
  return model === null ? null : (listed(model, provider, NO_USAGE)?.model.context_window ?? null);
}

/** The price given for `provider/model` or for the model, with or without the date that ends its name. */
export function overrideFor(
  model: string | null,
  provider: string | null,
  prices?: PriceOverrides,
): ModelPrice | undefined {
  if (!prices || model === null) return undefined;
  const names = [model, model.replace(/-\d{4}-?\d\d-?\d\d$/, "")];
  const key = names
    .flatMap((name) => [`${provider}/${name}`, name])
    .find((name) => Object.hasOwn(prices, name));
  return key === undefined ? undefined : prices[key];
}

function costAt({ input, output, cacheRead = input, cacheWrite = input }: ModelPrice, usage: Usage): number {
  const uncached = usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens;
  const cached = usage.cacheReadTokens * cacheRead + usage.cacheWriteTokens * cacheWrite;
  return (uncached * input + cached + usage.outputTokens * output) / 1e6;
}

function listed(
  model: string,
  provider: string | null,
  usage: Usage,
  at?: number | null,
): PriceCalculation | null {
  if (LOCAL_PROVIDER.test(provider ?? "")) return null;
  // Frameworks put their own name where the provider's belongs; the model's name must then decide.
  const providerId = provider === null ? undefined : findProvider({ providerId: provider })?.id;
  if (LOCAL_TAG.test(model) && providerId !== "openrouter") return null;
  if (usage.cacheReadTokens + usage.cacheWriteTokens > usage.inputTokens) return null;
  const tokens = {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
  };
  return calcPrice(tokens, model, { providerId, timestamp: at ? new Date(at) : undefined });
}
