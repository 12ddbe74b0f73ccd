import { calcPrice, findProvider, type PriceCalculation } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import type { Usage } from "../step.ts";
import type { ModelPrice } from "./overrides.ts";

/** What the public price list has on a model. */
export interface Listing {
  contextWindow: number | null;
  /** Null where the price depends on a call's time or size, or has a fee for the call itself. */
  flatPrice: ModelPrice | null;
  costOf(usage: Usage, at?: number | null): number | null;
}

const LOCAL_PROVIDER = /ollama|vllm|llama[._-]?cpp|lm[ _-]?studio|mlx|local|scripted/i;
/** As in `deepseek-r1:8b`, which the price list would match to the hosted model. Bedrock's `:0` is no tag. */
const LOCAL_TAG = /^(?!ft:|arn:)[^:]+:(?!\d+$)/;

/** The list searches and checks its tables on each use, which takes longer than reading the call's span. */
const listings = new LRUCache<string, { listing: Listing | null }>({ max: 1000, maxSize: 200_000 });

/** Null for a model that the list lacks, or that runs locally. */
export function listingOf(model: string, provider: string | null): Listing | null {
  const key = `${model.length} ${model}${provider ?? ""}`;
  const known = listings.get(key);
  if (known) return known.listing;
  const listing = lookUp(model, provider);
  listings.set(key, { listing }, { size: key.length });
  return listing;
}

function lookUp(model: string, provider: string | null): Listing | null {
  if (LOCAL_PROVIDER.test(provider ?? "")) return null;
  // Frameworks put their own name where the provider's belongs; the model's name must then decide.
  const providerId = provider === null ? undefined : findProvider({ providerId: provider })?.id;
  if (LOCAL_TAG.test(model) && providerId !== "openrouter") return null;
  const emptyCall = calcPrice({}, model, { providerId });
  if (!emptyCall) return null;
  return {
    contextWindow: emptyCall.model.context_window ?? null,
    flatPrice: flatPriceIn(emptyCall),
    costOf(usage, at): number | null {
      const tokens = {
        input_tokens: usage.inputTokens,
        output_tokens: usage.outputTokens,
        cache_read_tokens: usage.cacheReadTokens,
        cache_write_tokens: usage.cacheWriteTokens,
        cache_write_1h_tokens: usage.cacheWriteHourTokens ?? 0,
      };
      const timestamp = at ? new Date(at) : undefined;
      return calcPrice(tokens, model, { providerId, timestamp })?.total_price ?? null;
    },
  };
}

function flatPriceIn({ model, model_price: rates, total_price: fee }: PriceCalculation): ModelPrice | null {
  if (Array.isArray(model.prices) || fee > 0 || !hasNoTiers(rates)) return null;
  return {
    input: rates.input_mtok ?? 0,
    output: rates.output_mtok ?? 0,
    cacheRead: rates.cache_read_mtok,
    cacheWrite: rates.cache_write_mtok,
    cacheWriteHour: rates.cache_write_1h_mtok,
  };
}

function hasNoTiers(rates: Record<string, unknown>): rates is Record<string, number | undefined> {
  return Object.values(rates).every((rate) => typeof rate !== "object");
}
