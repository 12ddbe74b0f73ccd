import { asArray, asString, type Json } from "../json.ts";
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
    contentSetting: "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true",
    ...(role === "tool" ? toolFacts(span, at) : role && modelFacts(span, at)),
  };
}

/** Before there was an operation name, a model's name and its usage marked a call. */
function impliedRole(at: Attributes): SpanRole | undefined {
  if ("gen_ai.operation.name" in at || !("gen_ai.request.model" in at)) return undefined;
  if (/embed|rerank/i.test(`${at["llm.request.type"]} ${at["gen_ai.request.model"]}`)) return undefined;
  return "gen_ai.system" in at || "gen_ai.provider.name" in at ? "model" : undefined;
}

function modelFacts({ source }: Span, at: Attributes): SpanFacts {
  const finishReasons: Json | undefined = jsonAt(at, "gen_ai.response.finish_reasons");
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
    stopReason: asString(asArray(finishReasons)?.[0] ?? finishReasons),
    responseId: textAt(at, "gen_ai.response.id"),
    inputTokens: countAt(at, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    outputTokens: countAt(at, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    cacheReadTokens: countAt(
      at,
      "gen_ai.usage.cache_read.input_tokens",
      "gen_ai.usage.cache_read_input_tokens",
    ),
    cacheWriteTokens: countAt(
      at,
      "gen_ai.usage.cache_write.input_tokens",
      "gen_ai.usage.cache_creation.input_tokens",
      "gen_ai.usage.cache_write_input_tokens",
      "gen_ai.usage.cache_creation_input_tokens",
    ),
    cacheWriteHourTokens: countAt(at, "gen_ai.usage.cache_write.1h.input_tokens"),
    reasoningTokens: countAt(
      at,
      "gen_ai.usage.reasoning.output_tokens",
      "gen_ai.usage.reasoning_tokens",
      "llm.usage.reasoning_tokens",
    ),
  };
}

function toolFacts(span: Span, at: Attributes): SpanFacts {
  return {
    tool: textAt(at, "gen_ai.tool.name") ?? span.name.replace(/^execute_tool /, ""),
    callId: textAt(at, "gen_ai.tool.call.id"),
    arguments: jsonAt(at, "gen_ai.tool.call.arguments"),
    result: jsonAt(at, "gen_ai.tool.call.result"),
  };
}
