import { isObject, tryParseJson } from "@spanreel/trace";
import { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Script } from "../scripted.ts";
import type { Received } from "../serving/served-call.ts";
import { demand, MOCK_KEY, type MockApi, mockApi } from "./mock-api.ts";

const content = z.union([z.string(), z.array(z.object({ type: z.string() }))]);
const call = z.object({
  id: z.string().min(1).max(40),
  type: z.literal("function"),
  function: z.object({ name: z.string(), arguments: z.string().refine((it) => isObject(tryParseJson(it))) }),
});
const message = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "developer", "user"]), content }),
  z.object({
    role: z.literal("assistant"),
    content: content.nullish(),
    tool_calls: z.array(call).min(1).optional(),
  }),
  z.object({ role: z.literal("tool"), tool_call_id: z.string(), content }),
]);
const tool = z.object({
  type: z.literal("function"),
  function: z.object({ name: z.string().regex(/^[\w-]{1,64}$/) }),
});
const request = z.object({
  model: z.string().min(1),
  messages: z.array(message).min(1),
  tools: z.array(tool).min(1).optional(),
});

/** The Chat Completions API, with OpenAI's rules and llama.cpp's demand for valid arguments in the history. */
export async function mockOpenAi(script: Script): Promise<MockApi> {
  return mockApi("openai", script, enforceRules);
}

function enforceRules({ body, headers }: Received): void {
  if (headers.authorization !== `Bearer ${MOCK_KEY}`) throw new Refusal(401, "Incorrect API key provided");
  const { data, error } = request.safeParse(body);
  demand(data, error ? z.prettifyError(error) : "");
  demand(body.stream || !body.stream_options, "stream_options needs stream");

  let open = new Set<string>();
  for (const it of data.messages) {
    if (it.role === "tool") {
      demand(open.delete(it.tool_call_id), "a tool message must answer a preceding tool call");
      continue;
    }
    demand(open.size === 0, "each tool call must be followed by its tool message");
    if (it.role !== "assistant") continue;
    demand(it.content != null || it.tool_calls, "an assistant message needs content or tool_calls");
    open = new Set(it.tool_calls?.map(({ id }) => id));
  }
  demand(open.size === 0, "each tool call must be followed by its tool message");
}
