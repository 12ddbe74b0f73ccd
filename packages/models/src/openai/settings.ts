import { z } from "zod";
import { sharedSettings } from "../shared-settings.ts";

export const openAiSettings = sharedSettings.extend({
  effort: z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]).optional(),
  temperature: z.number().min(0).optional(),
  /** Default: Responses for OpenAI itself, and Chat Completions for any other server. */
  api: z.enum(["chat", "responses"]).optional(),
});

export type OpenAiSettings = z.infer<typeof openAiSettings>;

/** How a server wants to be asked. */
export interface Dialect {
  api: "chat" | "responses";
  /** On Chat Completions, OpenAI's reasoning models refuse the old name, which is the only one that some servers know. */
  limit: "max_tokens" | "max_completion_tokens";
  /** On Responses, a model that does not reason refuses to be asked for its reasoning. */
  reasons: boolean;
}

export function withSettings(
  body: Record<string, unknown>,
  { effort, temperature, maxTokens }: OpenAiSettings,
  { api, limit }: Dialect,
): object {
  const reasoning =
    api === "chat" ? { reasoning_effort: effort } : { reasoning: { ...Object(body.reasoning), effort } };
  return {
    ...body,
    ...(effort && reasoning),
    ...(temperature !== undefined && { temperature }),
    ...(maxTokens && { [api === "chat" ? limit : "max_output_tokens"]: maxTokens }),
  };
}
