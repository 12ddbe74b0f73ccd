import { z } from "zod";

/** The settings that every provider's models have. */
export const sharedSettings = z.strictObject({
  maxTokens: z.int().positive().optional(),
  /** How long a reply may be silent before it is asked for again. Default 300. */
  stallSeconds: z.number().positive().max(86_400).optional(),
});
