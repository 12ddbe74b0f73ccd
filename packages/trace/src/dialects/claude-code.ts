import { asObject, type Json, unwrapJson } from "../json.ts";
import type { Attributes, Span, SpanEvent } from "../span.ts";
import { asAmount, countAt, type DescribedSpan, jsonAt, type SpanFacts, textAt } from "./facts.ts";

const PREFIX = "claude_code.";

/** Claude Code's own telemetry, which the Claude Agent SDK sends too. A trace is one prompt and all that follows it. */
export function claudeCode({ name, attributes: at, events }: Span): SpanFacts | null {
  if (!name.startsWith(PREFIX)) return null;
  const failed = String(at.success) === "false" || at.decision === "reject" || undefined;
  const facts: SpanFacts = {
    failed,
    error: at.decision === "reject" ? "The call was denied, and did not run." : textAt(at, "error"),
    contentSetting:
      "set OTEL_LOGS_EXPORTER=otlp, and OTEL_LOG_USER_PROMPTS, OTEL_LOG_ASSISTANT_RESPONSES, OTEL_LOG_TOOL_DETAILS and OTEL_LOG_TOOL_CONTENT to 1",
  };
  switch (name.slice(PREFIX.length)) {
    case "interaction":
      return { ...facts, role: "agent", input: asMessage("user", contentAt(at, "user_prompt")) };
    case "llm_request":
      return { ...facts, ...modelFacts(at) };
    case "tool":
      return { ...facts, ...toolFacts(at, events) };
    default:
      return facts;
  }
}

function contentAt(at: Attributes, ...keys: string[]): string | undefined {
  const text = textAt(at, ...keys);
  return text === "<REDACTED>" ? undefined : text;
}

function asMessage(role: string, content: string | undefined): Json | undefined {
  return content === undefined ? undefined : { role, content };
}

function modelFacts(at: Attributes): SpanFacts {
  return {
    role: "model",
    // A suffix such as `[1m]` chooses the context window, and is no part of the model's name.
    model: textAt(at, "gen_ai.response.model", "model")?.replace(/\[\w+\]$/, ""),
    provider: "anthropic",
    output: asMessage("assistant", contentAt(at, "response.model_output")),
    stopReason: textAt(at, "stop_reason"),
    inputTokens: countAt(at, "input_tokens"),
    outputTokens: countAt(at, "output_tokens"),
    cacheReadTokens: countAt(at, "cache_read_tokens"),
    cacheWriteTokens: countAt(at, "cache_creation_tokens"),
    inputExcludesCache: "input_tokens" in at || undefined,
    // It knows how long each cache write is kept, and so what it costs, which the counts on its span do not say.
    costUsd: asAmount(jsonAt(at, "cost_usd")),
  };
}

/** An edit's span names only its file. Those are not its arguments: by them, any two edits of a file would be equal. */
function toolFacts(at: Attributes, events: readonly SpanEvent[]): SpanFacts {
  const tool = textAt(at, "tool_name");
  const output = events.findLast(({ name }) => name === "tool.output")?.attributes ?? {};
  const result = contentAt(output, "content", "output", "diff");
  const command = contentAt(at, "full_command");
  const path = tool === "Read" && result !== undefined ? contentAt(at, "file_path") : undefined;
  return {
    role: "tool",
    tool,
    callId: textAt(at, "tool_use_id"),
    arguments: command ? { command } : path ? { file_path: path } : undefined,
    result,
  };
}

/**
 * A tool's failure is on its child spans. Its whole input and the model's replies are log records, which belong
 * to the span around the calls.
 */
export function reviseClaudeCode(siblings: readonly DescribedSpan[], parent: DescribedSpan | null): void {
  if (!parent?.span.name.startsWith(PREFIX)) return;
  const failure = siblings.find(
    ({ span, facts }) => facts.failed && span.name.startsWith(`${PREFIX}tool.`),
  )?.facts;
  if (failure && parent.facts.role === "tool")
    Object.assign(parent.facts, { failed: true, error: failure.error });

  const tools = new Map(
    siblings.filter(({ facts }) => facts.role === "tool").map(({ facts }) => [facts.callId, facts]),
  );
  const requests = siblings.filter(({ facts }) => facts.role === "model");
  const byId = new Map(requests.map((request) => [textAt(request.span.attributes, "request_id"), request]));
  let latest = -1;
  for (const { name, time, attributes: at } of parent.span.events) {
    while ((requests[latest + 1]?.span.startTime ?? time) < time) latest++;
    if (name === "tool_result" && at.tool_use_id) {
      const tool = tools.get(textAt(at, "tool_use_id"));
      if (tool) tool.arguments = asObject(unwrapJson(jsonAt(at, "tool_input"))) ?? tool.arguments;
    } else if (name === "assistant_response") {
      const request = (at.request_id ? byId.get(textAt(at, "request_id")) : undefined) ?? requests[latest];
      if (request) request.facts.output ??= asMessage("assistant", contentAt(at, "response"));
    }
  }
}
