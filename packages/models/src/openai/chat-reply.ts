import { randomUUID } from "node:crypto";
import { type Json, type Part, type ToolDefinition, toText, tryParseJson, type Usage } from "@spanreel/trace";
import { z } from "zod";
import { callId } from "../history.ts";
import type { ModelReply, ModelRequest, StopCause } from "../model.ts";
import { BrokenOff } from "../refusal.ts";
import { asCall, objectsIn, readArguments, type WrittenCall } from "../written-calls.ts";
import { extendState, keepState } from "./reasoning-state.ts";
import { splitThinking, thinkingSplitter } from "./think-tags.ts";

/** Servers disagree on the reason for a reply with calls, so the calls themselves decide that. */
export const STOP_CAUSES = new Map<string | null | undefined, StopCause>([
  ["length", "truncated"],
  ["model_length", "context-full"],
  ["content_filter", "refused"],
]);

const text = z.string().nullish();
const count = z.number().nullish();
const callSchema = z.looseObject({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: z.custom<Json>().optional() }).default({}),
  custom: z.object({ name: text, input: text }).optional(),
});
const textParts = z
  .array(z.object({ text }))
  .transform((parts) => parts.map((part) => part.text ?? "").join(""));
const messageSchema = z.looseObject({
  content: z.union([text, textParts]).optional(),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z.array(callSchema).nullish(),
});
export const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
});
const choiceSchema = z.object({ message: messageSchema, finish_reason: text });
const replySchema = z.object({
  model: text,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: usageSchema.nullish(),
});

export function readReply(body: unknown, id: string, tools: readonly ToolDefinition[]): ModelReply {
  const reply = replySchema.parse(body);
  const [{ message, finish_reason }] = reply.choices;
  const parts = readMessage(message, tools);
  const usage = reply.usage ? readUsage(reply.usage) : null;
  // Nothing written and nothing counted is how Ollama reports a model that failed to run.
  const whole = parts.length === 0 && !usage ? "invalid" : "done";
  return {
    message: { role: "assistant", parts, ...keepState(message, message.tool_calls ?? []) },
    stop: message.refusal ? "refused" : (STOP_CAUSES.get(finish_reason) ?? whole),
    stopReason: finish_reason ?? null,
    usage,
    model: reply.model || id,
  };
}

function readMessage(message: z.infer<typeof messageSchema>, tools: readonly ToolDefinition[]): Part[] {
  const content = splitThinking(message.content || message.refusal || "");
  const reasoning = message.reasoning_content || message.reasoning || content.reasoning;
  const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: args } }) =>
    callPart({ name: name ?? "", arguments: readArguments(args) }, id),
  );
  const written = calls.length === 0 ? writtenCalls(content.text, tools) : null;
  const said = written ? written.prose : content.text;
  return [
    ...(reasoning ? [{ type: "reasoning" as const, content: reasoning }] : []),
    ...(said ? [{ type: "text" as const, content: said }] : []),
    ...(written?.calls.map((call) => callPart(call)) ?? calls),
  ];
}

function callPart(call: WrittenCall, id?: string | null): Part {
  return { type: "tool_call", id: id || callId(randomUUID()), ...call };
}

/** Calls that the server failed to parse. An answer that only talks about a call must not run it. */
function writtenCalls(
  content: string,
  tools: readonly ToolDefinition[],
): { calls: WrittenCall[]; prose: string } | null {
  const { objects, prose } = objectsIn(content);
  if (objects.length === 0 || (prose && !content.includes("<tool_call>"))) return null;
  const calls = objects.map(asCall);
  const isOffered = (call: WrittenCall | null): call is WrittenCall =>
    tools.some(({ name }) => name === call?.name);
  return calls.every(isOffered) ? { calls, prose } : null;
}

export function readUsage(usage: z.infer<typeof usageSchema>): Usage | null {
  // No prompt is empty: a zero means that the server does not count.
  if (!usage.prompt_tokens) return null;
  return {
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens ?? 0,
    cacheReadTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
    cacheWriteTokens: 0,
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens ?? 0,
  };
}

const chunkSchema = z.object({
  done: z.boolean().optional(),
  model: text,
  choices: z.array(z.object({ delta: messageSchema.nullish(), finish_reason: text })).nullish(),
  usage: usageSchema.nullish(),
});

type Piece = z.infer<typeof callSchema>;

interface OpenCall {
  [field: string]: unknown;
  index: number | null | undefined;
  id: string | null | undefined;
  function: { name: string; arguments: string };
  custom?: { name: string; input: string };
}

/** Puts a stream together into the body that the same request would have had without one. */
export async function foldChunks(
  chunks: AsyncIterable<Json> | Iterable<Json>,
  onDelta: ModelRequest["onDelta"],
): Promise<unknown> {
  const message = { content: "", refusal: "", tool_calls: [] as OpenCall[] };
  const hear = onDelta && thinkingSplitter(onDelta);
  let last: z.infer<typeof chunkSchema> & { finish_reason?: string | null } = {};
  for await (const chunk of chunks) {
    const { done, model, usage, choices } = chunkSchema.parse(chunk);
    const { delta, finish_reason } = choices?.[0] ?? {};
    last = {
      done,
      model: model || last.model,
      usage: usage ?? last.usage,
      finish_reason: finish_reason ?? last.finish_reason,
    };
    const reasoning = delta?.reasoning_content || delta?.reasoning || "";
    message.content += delta?.content ?? "";
    message.refusal += delta?.refusal ?? "";
    extendState(message, delta ?? {});
    for (const piece of delta?.tool_calls ?? []) addPiece(message.tool_calls, piece);
    if (reasoning) onDelta?.({ type: "reasoning", text: reasoning });
    if (delta?.content) hear?.(delta.content);
    if (done) break;
  }
  if (!last.done && !last.finish_reason) throw new BrokenOff();
  hear?.(null);
  return { model: last.model, usage: last.usage, choices: [{ message, finish_reason: last.finish_reason }] };
}

function isWhole({ function: { arguments: args } }: OpenCall): boolean {
  return args.trimEnd().endsWith("}") && tryParseJson(args) !== undefined;
}

/** Some servers give no index, some give every call the same one, and some repeat the name in every piece. */
function startsAnother({ id, function: { name, arguments: args } }: Piece, open: OpenCall): boolean {
  if (!name || !open.function.name) return false;
  if (id) return id !== open.id;
  const takesNoArguments = !args && !open.function.arguments;
  return name !== open.function.name || isWhole(open) || takesNoArguments;
}

function addPiece(calls: OpenCall[], piece: Piece): void {
  const {
    index,
    id,
    function: { name, arguments: args },
    custom,
    ...others
  } = piece;
  let call = calls.findLast((open) => index == null || open.index === index);
  if (!call || startsAnother(piece, call)) {
    call = { index, id, function: { name: "", arguments: "" } };
    calls.push(call);
  }
  for (const [field, value] of Object.entries(others)) call[field] ??= value;
  if (custom) {
    const before = call.custom ?? { name: custom.name ?? "", input: "" };
    call.custom = { ...before, input: before.input + (custom.input ?? "") };
  }
  call.function.name ||= name ?? "";
  call.function.arguments += toText(args ?? "");
}
