import { z } from "zod";
import { sharedSettings } from "../shared-settings.ts";

export const anthropicSettings = sharedSettings.extend({
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
  /** A mode, or a budget in tokens. */
  thinking: z.union([z.enum(["adaptive", "between_tools", "disabled"]), z.int().min(1024)]).optional(),
  /** Prompt caching, which is on unless this is false. */
  cache: z.boolean().optional(),
});

export type AnthropicSettings = z.infer<typeof anthropicSettings>;
