import type { ModelCall, Usage } from "../step.ts";
import { listingOf } from "./listing.ts";
import type { ModelPrice, PriceOverrides } from "./overrides.ts";

export interface PricedCall {
  model: string | null;
  provider: string | null;
  usage: Usage | null;
  /** Milliseconds since 1970, since prices change. The present if left out. */
  at?: number | null;
}

/** US dollars, or null when the usage is unknown or the model has no price. */
export function costOf({ model, provider, usage, at }: PricedCall, prices?: PriceOverrides): number | null {
  if (model === null || usage === null) return null;
  const override = overrideFor(model, provider, prices);
  if (override) return costAt(override, usage);
  if (usage.cacheReadTokens + usage.cacheWriteTokens > usage.inputTokens) return null;
  const listing = listingOf(model, provider);
  if (!listing) return null;
  return listing.flatPrice ? costAt(listing.flatPrice, usage) : listing.costOf(usage, at);
}

export function isPriced(model: string, provider: string | null, prices?: PriceOverrides): boolean {
  return overrideFor(model, provider, prices) !== undefined || listingOf(model, provider) !== null;
}

/** In tokens, where the user or the price list gives it. */
export function contextWindowOf({ model, provider, contextWindow }: ModelCall): number | null {
  if (contextWindow) return contextWindow;
  return model === null ? null : (listingOf(model, provider)?.contextWindow ?? null);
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

function costAt(price: ModelPrice, usage: Usage): number {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = price;
  const { cacheReadTokens: read, cacheWriteTokens: written, cacheWriteHourTokens: hourly = 0 } = usage;
  const cached = read * cacheRead + (written - hourly) * cacheWrite + hourly * cacheWriteHour;
  return ((usage.inputTokens - read - written) * input + cached + usage.outputTokens * output) / 1e6;
}
