import type { ToolDefinition } from "@spanreel/trace";
import { z } from "zod";
import { type Call, type Exchange, exchangesOf, hasText } from "../history.ts";
import type { ModelRequest } from "../model.ts";
import { type Block, blockSchema, withoutStandIns } from "./blocks.ts";
import type { AnthropicSettings } from "./settings.ts";

interface MessageParam {
  role: "user" | "assistant";
  content: Block[];
}

export interface RequestBody {
  max_tokens: number;
  [field: string]: unknown;
}

const DEFAULT_MAX_TOKENS = 16_000;
/** Thinking counts against the limit, and at the highest efforts it would use up the default. */
const MAX_TOKENS_AT_HIGH_EFFORT = 64_000;
const CACHED = { cache_control: { type: "ephemeral" } };

export async function writeRequest(request: ModelRequest, settings: AnthropicSettings): Promise<RequestBody> {
  const { effort, thinking, maxTokens } = settings;
  const body =
    request.native?.provider === "anthropic"
      ? withoutStandIns(request.native.body)
      : await fieldsOf(request, settings);
  const budget = typeof thinking === "number" ? thinking : 0;
  const usual = effort === "xhigh" || effort === "max" ? MAX_TOKENS_AT_HIGH_EFFORT : DEFAULT_MAX_TOKENS;
  return {
    ...body,
    max_tokens: maxTokens ?? (Number(body.max_tokens) || usual) + budget,
    ...(thinking && { thinking: budget ? { type: "enabled", budget_tokens: budget } : { type: thinking } }),
    ...(effort && { output_config: Object.assign({}, body.output_config, { effort }) }),
  };
}

async function fieldsOf(
  request: ModelRequest,
  settings: AnthropicSettings,
): Promise<Record<string, unknown>> {
  const { system, messages, tools, outputSchema } = request;
  // Two breakpoints: the prompt's serves every run of the agent, and the request's moves on with this one.
  const cached = settings.cache === false ? {} : CACHED;
  const { transformJSONSchema } = await import("@anthropic-ai/sdk/lib/transform-json-schema");
  return {
    ...cached,
    ...(hasText(system) && { system: [{ type: "text", text: system, ...cached }] }),
    ...(tools.length > 0 && { tools: tools.map(writeTool) }),
    ...(outputSchema && {
      output_config: { format: { type: "json_schema", schema: transformJSONSchema(outputSchema) } },
    }),
    messages: alternate(exchangesOf(messages).flatMap(writeExchange)),
  };
}

function writeTool({ name, description, parameters }: ToolDefinition): object {
  return { name, ...(description && { description }), input_schema: { ...parameters, type: "object" } };
}

function writeExchange(exchange: Exchange): MessageParam[] {
  if (exchange.role === "user") return [{ role: "user", content: [{ type: "text", text: exchange.text }] }];
  const { text, calls, native } = exchange;
  const blocks: Block[] =
    native?.provider === "anthropic"
      ? z.array(blockSchema).parse(native.content)
      : [{ type: "text", text: text ?? "" }, ...calls.map(() => ({ type: "tool_use" }))];
  return [
    { role: "assistant", content: withCalls(blocks, calls) },
    { role: "user", content: calls.map(writeResult) },
  ];
}

/** Thinking stays untouched and in its place, while the calls take their repaired ids and arguments. */
function withCalls(blocks: Block[], calls: readonly Call[]): Block[] {
  const pending = [...calls];
  return blocks.flatMap((block) => {
    if (block.type === "text") return hasText(block.text) ? [block] : [];
    if (block.type !== "tool_use") return [block];
    const call = pending.shift();
    return call ? [{ ...block, id: call.id, name: call.name, input: call.arguments }] : [];
  });
}

export function writeResult({ id, result, failed }: Pick<Call, "id" | "result" | "failed">): Block {
  // The API refuses an error that has no content.
  const content = result || (failed ? "The call failed." : "");
  return { type: "tool_result", tool_use_id: id, content, ...(failed && { is_error: true }) };
}

function alternate(messages: MessageParam[]): MessageParam[] {
  const merged: MessageParam[] = [];
  for (const message of messages.filter(({ content }) => content.length > 0)) {
    const last = merged.at(-1);
    if (last?.role === message.role) last.content.push(...message.content);
    else merged.push(message);
  }
  return merged;
}
