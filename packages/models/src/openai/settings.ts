import { z } from "zod";

export const openAiSettings = z.strictObject({
  effort: z.enum(["none", "minimal", "low", "medium", "high", "xhigh"]).optional(),
  temperature: z.number().min(0).optional(),
  maxTokens: z.int().positive().optional(),
});

export type OpenAiSettings = z.infer<typeof openAiSettings>;
