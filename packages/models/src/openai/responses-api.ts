import { randomUUID } from "node:crypto";
import {
  asArray,
  asString,
  dig,
  isObject,
  type Json,
  type JsonObject,
  type Part,
  partsOf,
  type ToolResultPart,
  toText,
  type Usage,
  unwrapJson,
} from "@spanreel/trace";
import { readMessages } from "@spanreel/trace/messages/messages";
import { z } from "zod";
import { callId } from "../history.ts";
import type { ModelReply, StopCause } from "../model.ts";
import type { Api } from "../serving/api.ts";
import { isCustomTool, resultText } from "./chat-request.ts";
import { foldStream, writeStream } from "./responses-stream.ts";

/** By `incomplete_details.reason`. */
export const STOP_CAUSES = new Map<string | null | undefined, StopCause>([
  ["max_output_tokens", "truncated"],
  ["content_filter", "refused"],
]);

const count = z.number().nullish();
const replySchema = z.object({
  model: z.string().nullish(),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(z.custom<JsonObject>(isObject, "expected an object")),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z.object({ cached_tokens: count }).nullish(),
      output_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
    })
    .nullish(),
});

const STAND_IN = /^[a-z]+_spanreel/;

/** An id for something that the provider never stored, and so must never be asked for. */
export function standInId(prefix: string): string {
  return `${prefix}_spanreel${randomUUID().replaceAll("-", "")}`;
}

export function isStandInId(id: Json | undefined): boolean {
  return typeof id === "string" && STAND_IN.test(id);
}

/** OpenAI's Responses API. A reply's content is its output, which goes back to the model as it is. */
export const responsesApi: Api = {
  name: "openai-responses",
  provider: "openai",
  path: "/responses",
  readRequest: ({ instructions, input = [], text }) => ({
    system: instructions,
    items: typeof input === "string" ? [{ role: "user", content: input }] : asArray(input),
    outputSchema: dig(text, "format", "schema"),
  }),
  withItems: ({ previous_response_id, conversation, ...body }, items) => ({
    ...body,
    input: items.flatMap((item): Json[] => {
      if (!isObject(item) || !isStandInId(item.id)) return [item];
      const { id, ...rest } = item;
      return item.type === "reasoning" ? [] : [rest];
    }),
  }),
  itemsOfReply: (output) => output,
  itemsOfResults: (results, output) => results.map((result) => writeResult(result, output)),
  foldStream,
  readReply(body, id): ModelReply {
    const { model, status, incomplete_details, output, usage } = replySchema.parse(body);
    const parts = readMessages(output, "assistant").flatMap((message) => message.parts);
    const isRefused = output.some(({ content }) => dig(content, 0, "type") === "refusal");
    return {
      message: { role: "assistant", parts, native: { provider: "openai-responses", content: output } },
      stop: isRefused ? "refused" : (STOP_CAUSES.get(incomplete_details?.reason) ?? "done"),
      stopReason: incomplete_details?.reason ?? status ?? null,
      usage: usage?.input_tokens
        ? {
            inputTokens: usage.input_tokens,
            outputTokens: usage.output_tokens ?? 0,
            cacheReadTokens: usage.input_tokens_details?.cached_tokens ?? 0,
            cacheWriteTokens: 0,
            reasoningTokens: usage.output_tokens_details?.reasoning_tokens ?? 0,
          }
        : null,
      model: model || id,
    };
  },
  writeContent: ({ message }, request) => message.parts.flatMap((part) => writePart(part, request)),
  keepCalls: (output, isKept) =>
    output.filter((item) => partsOf(readMessages(item, "assistant"), "tool_call").every(isKept)),
  writeReply({ model, stop, usage }, output, request): JsonObject {
    const [reason] = [...STOP_CAUSES].find(([, cause]) => cause === stop) ?? [];
    return {
      id: standInId("resp"),
      object: "response",
      created_at: Math.floor(Date.now() / 1000),
      status: reason ? "incomplete" : "completed",
      error: null,
      incomplete_details: reason ? { reason } : null,
      model,
      output,
      usage: writeUsage(usage),
      instructions: request.instructions ?? null,
      previous_response_id: request.previous_response_id ?? null,
      parallel_tool_calls: request.parallel_tool_calls ?? true,
      tool_choice: request.tool_choice ?? "auto",
      tools: request.tools ?? [],
    };
  },
  writeStream,
};

function writePart(part: Part, request: JsonObject): JsonObject[] {
  const status = "completed";
  switch (part.type) {
    case "text": {
      const content = [{ type: "output_text", text: part.content, annotations: [], logprobs: [] }];
      return [{ id: standInId("msg"), type: "message", role: "assistant", status, content }];
    }
    case "reasoning":
      return [
        { id: standInId("rs"), type: "reasoning", summary: [{ type: "summary_text", text: part.content }] },
      ];
    case "tool_call": {
      const call = { status, call_id: part.id ?? callId(randomUUID()), name: part.name };
      const given = toText(part.arguments ?? {});
      return isCustomTool(part.name, request)
        ? [{ id: standInId("ctc"), type: "custom_tool_call", ...call, input: given }]
        : [{ id: standInId("fc"), type: "function_call", ...call, arguments: given }];
    }
    default:
      return [];
  }
}

/** Each kind of call has its own kind of result. Those of the shell and the computer are not text. */
function writeResult({ id, response, is_error }: ToolResultPart, output: Json[]): JsonObject {
  const kind =
    asString(
      dig(
        output.find((item) => dig(item, "call_id") === id),
        "type",
      ),
    ) ?? "function_call";
  const isText = kind !== "shell_call" && kind !== "computer_call";
  return {
    type: `${kind}_output`,
    call_id: id,
    output: isText ? resultText(response, is_error) : (unwrapJson(response) ?? null),
    ...(kind === "apply_patch_call" && { status: is_error ? "failed" : "completed" }),
  };
}

function writeUsage(usage: Usage | null): JsonObject {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, reasoningTokens = 0 } = usage ?? {};
  return {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: cacheReadTokens },
    output_tokens: outputTokens,
    output_tokens_details: { reasoning_tokens: reasoningTokens },
    total_tokens: inputTokens + outputTokens,
  };
}
