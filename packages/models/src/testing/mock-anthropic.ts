import { stringifyJson } from "@spanreel/trace";
import { z } from "zod";
import { standInSignature } from "../anthropic/blocks.ts";
import { Refusal } from "../refusal.ts";
import type { Script } from "../scripted.ts";
import type { Received } from "../serving/served-call.ts";
import { demand, MOCK_KEY, type MockApi, mockApi } from "./mock-api.ts";

const id = z.string().regex(/^[\w-]+$/);
const object = z.record(z.string(), z.unknown());
const text = z.object({ type: z.literal("text"), text: z.string().regex(/\S/) });
const block = z.discriminatedUnion("type", [
  text,
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal("redacted_thinking"), data: z.string() }),
  z.object({ type: z.literal("tool_use"), id, name: z.string(), input: object }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: id,
    content: z.unknown(),
    is_error: z.boolean().optional(),
  }),
]);
const content = z.preprocess(
  (it) => (typeof it === "string" ? [{ type: "text", text: it }] : it),
  z.array(block).min(1),
);

// Strict, since this API has no `temperature` and refuses what it does not know.
const request = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().positive(),
  messages: z.array(z.strictObject({ role: z.enum(["user", "assistant"]), content })).min(1),
  system: z.union([z.string(), z.array(text)]).optional(),
  tools: z
    .array(z.object({ name: id.max(128), input_schema: z.object({ type: z.literal("object") }) }))
    .optional(),
  tool_choice: object.optional(),
  thinking: z.object({ type: z.string(), budget_tokens: z.int().min(1024).optional() }).optional(),
  output_config: z.strictObject({ effort: z.string(), format: object }).partial().optional(),
  cache_control: object.optional(),
  metadata: object.optional(),
  stream: z.boolean().optional(),
});

/** The Messages API, with the rules that it is documented to enforce. */
export async function mockAnthropic(script: Script): Promise<MockApi> {
  return mockApi("anthropic", script, enforceRules);
}

function enforceRules({ body, headers }: Received): void {
  const key = headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", "");
  if (key !== MOCK_KEY) throw new Refusal(401, "invalid API key");
  demand(headers["anthropic-version"], "anthropic-version: header is required");
  const { data, error } = request.safeParse(body);
  demand(data, error ? z.prettifyError(error) : "");
  demand((data.thinking?.budget_tokens ?? 0) < data.max_tokens, "max_tokens must exceed the thinking budget");
  demand(stringifyJson(body).split('"cache_control"').length <= 5, "at most 4 cache breakpoints");

  const ids = new Set<string>();
  let open: string[] = [];
  for (const message of data.messages) {
    const answered = message.content.flatMap((it) => (it.type === "tool_result" ? [it.tool_use_id] : []));
    demand(
      answered.toSorted().join() === open.toSorted().join(),
      "each tool_use needs one tool_result, in the next message",
    );
    demand(
      message.content.slice(0, answered.length).every((it) => it.type === "tool_result"),
      "tool results come first",
    );
    open = message.content.flatMap((it) => (it.type === "tool_use" ? [it.id] : []));
    for (const callId of open) {
      demand(!ids.has(callId), "tool_use ids must be unique");
      ids.add(callId);
    }
    for (const it of message.content) {
      if (it.type === "tool_result") demand(!it.is_error || it.content, "an error result needs content");
      if (it.type === "thinking")
        demand(it.signature === standInSignature(it.thinking), "thinking was modified");
    }
  }
  demand(open.length === 0, "each tool_use needs one tool_result, in the next message");
}
