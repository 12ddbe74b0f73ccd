import { asArray, asString } from "../json.ts";
import { readSettings, UNSET } from "../messages/settings.ts";
import type { Attributes, Span } from "../span.ts";
import { countAt, jsonAt, type SpanFacts, type SpanRole, textAt } from "./facts.ts";
import { fieldsUnder } from "./flattened.ts";

const ROLES = new Map<string | undefined, SpanRole>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["call_llm", "model"],
  ["execute_tool", "tool"],
  ["invoke_agent", "agent"],
  ["invoke_workflow", "workflow"],
  ["workflow", "workflow"],
  ["agent_step", "iteration"],
  ["execute_event_loop_cycle", "iteration"],
]);

/** The instrumentations that record a sampling setting whenever it is set. Others leave them out. */
const RECORDS_SETTINGS = /^(?:ai|gen_ai|pydantic-ai)$|instrumentation[.-]openai/;

const usageKeys = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);

/** The conventions' name for a count comes first, and then those that instrumentations have given it. */
const cacheKeys = (kind: string): string[] =>
  usageKeys(
    `${kind}.input_tokens`,
    `${kind}_input_tokens`,
    `${kind}_tokens`,
    `input_tokens.${kind}`,
    `details.${kind}_tokens`,
    `details.${kind}_input_tokens`,
  );
const CACHE_READ = [...cacheKeys("cache_read"), ...cacheKeys("cached")];
const CACHE_WRITE = [...cacheKeys("cache_write"), ...cacheKeys("cache_creation")];
const CACHE_WRITE_HOUR = usageKeys(
  "cache_write.1h.input_tokens",
  "cache_creation.ephemeral_1h_input_tokens",
  "details.ephemeral_1h_input_tokens",
);
const REASONING = [
  ...usageKeys(
    "reasoning.output_tokens",
    "reasoning_tokens",
    "output_tokens.reasoning",
    "details.reasoning_tokens",
  ),
  ...usageKeys("thoughts_tokens", "details.thoughts_tokens", "experimental.reasoning_tokens"),
  "llm.usage.reasoning_tokens",
];
const FINER_COUNTS = new Set([...CACHE_READ, ...CACHE_WRITE, ...CACHE_WRITE_HOUR, ...REASONING]);

/** The GenAI conventions, under their current names and the older ones that are still sent. */
export function genAi(span: Span): SpanFacts {
  const details = span.events.filter(({ name }) => name === "gen_ai.client.inference.operation.details");
  const at: Attributes =
    details.length === 0
      ? span.attributes
      : Object.fromEntries(
          [...details.toReversed(), span].flatMap(({ attributes }) => Object.entries(attributes)),
        );
  const role = ROLES.get(textAt(at, "gen_ai.operation.name")) ?? impliedRole(at);
  return {
    role,
    agent: textAt(at, "gen_ai.agent.name"),
    agentVersion: textAt(at, "gen_ai.agent.version"),
    userId: textAt(at, "user.id", "enduser.id", "gen_ai.user.id"),
    conversationId: textAt(at, "gen_ai.conversation.id", "session.id"),
    contentSetting:
      "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT to SPAN_ONLY, or to true for JavaScript and for older instrumentations",
    ...(role === "tool"
      ? toolFacts(span, at)
      : (role || "gen_ai.request.model" in at) && modelFacts(span, at)),
  };
}

/** Before there was an operation name, a model's name and its usage marked a call. */
function impliedRole(at: Attributes): SpanRole | undefined {
  if ("gen_ai.operation.name" in at || !("gen_ai.request.model" in at)) return undefined;
  if (/embed|rerank/i.test(`${at["llm.request.type"]} ${at["gen_ai.request.model"]}`)) return undefined;
  return "gen_ai.system" in at || "gen_ai.provider.name" in at ? "model" : undefined;
}

function modelFacts({ source }: Span, at: Attributes): SpanFacts {
  // A span has far fewer attributes than these counts have names.
  const hasFiner = Object.keys(at).some((key) => FINER_COUNTS.has(key));
  const finer = (keys: string[]): number | undefined => (hasFiner ? countAt(at, ...keys) : undefined);
  return {
    model: textAt(at, "gen_ai.response.model", "gen_ai.request.model"),
    provider: textAt(at, "gen_ai.provider.name", "gen_ai.system"),
    system: jsonAt(at, "gen_ai.system_instructions"),
    input: jsonAt(at, "gen_ai.input.messages", "gen_ai.prompt"),
    output: jsonAt(at, "gen_ai.output.messages", "gen_ai.completion"),
    tools: jsonAt(at, "gen_ai.tool.definitions"),
    settings: {
      ...(RECORDS_SETTINGS.test(source.scope.name) && UNSET),
      ...readSettings(fieldsUnder(at, "gen_ai.request.")),
    },
    stopReason: stopReasonIn(at),
    responseId: textAt(at, "gen_ai.response.id"),
    inputTokens: countAt(at, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    outputTokens: countAt(at, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    totalTokens: countAt(at, "gen_ai.usage.total_tokens", "llm.usage.total_tokens"),
    cacheReadTokens: finer(CACHE_READ),
    cacheWriteTokens: finer(CACHE_WRITE),
    cacheWriteHourTokens: finer(CACHE_WRITE_HOUR),
    reasoningTokens: finer(REASONING),
  };
}

/** It should be a list. Some write that as text, and Python's enums come with their class: `FinishReason.STOP`. */
function stopReasonIn(at: Attributes): string | undefined {
  const reasons = jsonAt(at, "gen_ai.response.finish_reasons", "gen_ai.response.finish_reason");
  const first = asString(asArray(reasons)?.[0] ?? reasons);
  return first?.replace(/FinishReason\.|N\/A/g, "").match(/\w[\w-]*/)?.[0];
}

function toolFacts(span: Span, at: Attributes): SpanFacts {
  return {
    tool: textAt(at, "gen_ai.tool.name") ?? span.name.replace(/^execute_tool /, ""),
    callId: textAt(at, "gen_ai.tool.call.id"),
    arguments: jsonAt(at, "gen_ai.tool.call.arguments"),
    result: jsonAt(at, "gen_ai.tool.call.result"),
  };
}
