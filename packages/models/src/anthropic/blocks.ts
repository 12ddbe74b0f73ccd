import { createHash } from "node:crypto";
import { isObject, type Json, type JsonObject } from "@spanreel/trace";
import { z } from "zod";

/** Loose, because a block has to go back with every field that it came with. */
export const blockSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  thinking: z.string().optional(),
  signature: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.custom<Json>().optional(),
});

export type Block = z.infer<typeof blockSchema>;

/** For reasoning that Anthropic did not sign, such as a recording's. */
export function standInSignature(thinking: string): string {
  return `spanreel-${createHash("sha256").update(thinking).digest("base64url")}`;
}

/** Anthropic refuses a request that holds such a signature. */
export function withoutStandIns(body: JsonObject): JsonObject {
  if (!Array.isArray(body.messages)) return body;
  const isStandIn = (block: Json): boolean =>
    isObject(block) &&
    typeof block.thinking === "string" &&
    block.signature === standInSignature(block.thinking);
  const messages = body.messages.map((message) =>
    isObject(message) && Array.isArray(message.content)
      ? { ...message, content: message.content.filter((block) => !isStandIn(block)) }
      : message,
  );
  return { ...body, messages };
}
