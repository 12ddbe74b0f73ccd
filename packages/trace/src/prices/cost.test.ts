import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { costOf } from "./cost.ts";
import { listingOf } from "./listing.ts";

const CALLS = [
  { input: 1234, output: 56, read: 0, written: 0, at: "2024-03-01T03:00:00Z" },
  { input: 9000, output: 700, read: 5000, written: 3000, at: "2025-09-01T12:00:00Z" },
  { input: 900_000, output: 20_000, read: 100_000, written: 0, at: "2026-11-01T20:00:00Z" },
];

test("every listed model costs what the price list itself works out, at any time and size", async () => {
  const models = (await waitForUpdate())
    .flatMap((provider) => provider.models.map(({ id }) => ({ model: id, provider: provider.id })))
    .filter(({ model, provider }) => listingOf(model, provider));
  const flat = models.filter(({ model, provider }) => listingOf(model, provider).flatPrice);
  expect(flat.length).toBeGreaterThan(500);
  expect(models.length - flat.length).toBeGreaterThan(10);

  for (const { model, provider } of models) {
    for (const { input, output, read, written, at } of CALLS) {
      const listed = calcPrice(
        { input_tokens: input, output_tokens: output, cache_read_tokens: read, cache_write_tokens: written },
        model,
        { providerId: provider, timestamp: new Date(at) },
      );
      const usage = {
        inputTokens: input,
        outputTokens: output,
        cacheReadTokens: read,
        cacheWriteTokens: written,
        reasoningTokens: 0,
      };
      expect(costOf({ model, provider, usage, at: Date.parse(at) }), `${provider} ${model}`).toBeCloseTo(
        listed.total_price,
        10,
      );
    }
  }
});
