import { readFile } from "node:fs/promises";
import { z } from "zod";
import { parseGiven } from "../plain-wording.ts";
import type { PriceOverrides } from "../prices/overrides.ts";
import { messageOf, UserError } from "../user-error.ts";

const rate = z.number().min(0);
const pricesSchema = z.record(
  z.string(),
  z.strictObject({
    input: rate,
    output: rate,
    cacheRead: rate.optional(),
    cacheWrite: rate.optional(),
    cacheWriteHour: rate.optional(),
    contextWindow: z.int().positive().optional(),
  }),
);

/** Reads the user's prices from a JSON or YAML file, if one is named. */
export async function loadPrices(path: string | undefined): Promise<PriceOverrides | undefined> {
  if (!path) return undefined;
  const { parse } = await import("yaml");
  const content: unknown = await readFile(path, "utf8")
    .then((text) => parse(text))
    .catch((error: unknown) => {
      throw new UserError(`Cannot read the prices in ${path}: ${messageOf(error)}`);
    });
  return parseGiven(pricesSchema, content, `The prices in ${path} cannot be used:`);
}
