import type { Span } from "../span.ts";
import { type DescribedSpan, jsonAt, type SpanFacts, textAt } from "./facts.ts";

const KIND = "spring.ai.kind";

/** Where Spring AI departs from the GenAI conventions. */
export function springAi({ attributes: at, source }: Span): SpanFacts | null {
  if (at[KIND] === "tool_call") {
    return {
      role: "tool",
      tool: textAt(at, "spring.ai.tool.definition.name"),
      callId: textAt(at, "spring.ai.tool.call.id"),
      arguments: jsonAt(at, "spring.ai.tool.call.arguments"),
      result: jsonAt(at, "spring.ai.tool.call.result"),
    };
  }
  if (at[KIND] === "chat_client") {
    return { role: "workflow", conversationId: textAt(at, "spring.ai.chat.client.conversation.id") };
  }
  if (!source.scope.name.startsWith("org.springframework")) return null;
  return {
    tools: jsonAt(at, "spring.ai.model.request.tool.names"),
    contentSetting:
      "set spring.ai.tools.observations.include-content=true, and add an ObservationFilter that writes gen_ai.input.messages and gen_ai.output.messages",
  };
}

/**
 * In version 1, whose tool spans have the operation `framework`, a model that runs the tools itself reports with
 * each call the usage of all its calls so far. Only under an advisor's span is it sure that the model ran them, and
 * not the user's own loop. Counts that cannot be such sums are left as they are.
 */
export function reviseSpringAi(siblings: readonly DescribedSpan[], parent: DescribedSpan | null): void {
  const isOld = ({ span: { attributes: at } }: DescribedSpan): boolean =>
    at[KIND] === "tool_call" && at["gen_ai.operation.name"] === "framework";
  if (parent?.span.attributes[KIND] !== "advisor" || !siblings.some(isOld)) return;
  const calls = siblings.filter(({ facts }) => facts.role === "model").map(({ facts }) => facts);
  const own = calls.map(({ inputTokens = 0, outputTokens = 0 }, index) => ({
    inputTokens: inputTokens - (calls[index - 1]?.inputTokens ?? 0),
    outputTokens: outputTokens - (calls[index - 1]?.outputTokens ?? 0),
  }));
  // Each call is sent all that the last one was sent and wrote.
  const areSums = own.every(({ inputTokens, outputTokens }, index) => {
    const before = own[index - 1] ?? { inputTokens: 0, outputTokens: 0 };
    return outputTokens > 0 && inputTokens > before.inputTokens;
  });
  if (areSums)
    for (const [index, facts] of calls.entries())
      Object.assign(facts, own[index], { totalTokens: undefined });
}
