import { createHash } from "node:crypto";
import type { Json } from "@spanreel/trace";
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

/** For reasoning that Anthropic did not sign, such as a recording's. It is never sent on to Anthropic. */
export function standInSignature(thinking: string): string {
  return `spanreel-${createHash("sha256").update(thinking).digest("base64url")}`;
}
