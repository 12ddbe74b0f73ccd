import { z } from "zod";

export const anthropicSettings = z.strictObject({
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
  /** A mode, or a budget in tokens. */
  thinking: z.union([z.enum(["adaptive", "between_tools", "disabled"]), z.int().min(1024)]).optional(),
  maxTokens: z.int().positive().optional(),
  /** Prompt caching, which is on unless this is false. */
  cache: z.boolean().optional(),
  /** How long a reply may be silent before it is asked for again. Default 300. */
  stallSeconds: z.number().positive().max(86_400).optional(),
});

export type AnthropicSettings = z.infer<typeof anthropicSettings>;
