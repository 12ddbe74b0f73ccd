/** US dollars per million tokens. Cached tokens cost as much as other input unless they are given. */
export interface ModelPrice {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** For a cache that is kept for an hour. It costs as much as other writes unless it is given. */
  cacheWriteHour?: number;
  /** In tokens, for a model that the price list lacks. */
  contextWindow?: number;
}

/** The user's own prices, by `model` or `provider/model`. */
export type PriceOverrides = Readonly<Record<string, ModelPrice>>;
