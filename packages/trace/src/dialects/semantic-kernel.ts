import type { Span } from "../span.ts";
import { countAt, type DescribedSpan, type SpanFacts, textAt } from "./facts.ts";

const SCOPE = /^(?:Microsoft\.SemanticKernel|semantic_kernel)/;
const OLD_OPERATION = /^(?:chat|text)[._](?:streaming_)?completions$/;

/** Where Semantic Kernel, for .NET and for Python, departs from the GenAI conventions. */
export function semanticKernel({ attributes: at, source }: Span): SpanFacts | null {
  const isOldCall = OLD_OPERATION.test(textAt(at, "gen_ai.operation.name") ?? "");
  if (!isOldCall && !SCOPE.test(source.scope.name)) return null;
  return {
    role: isOldCall ? "model" : undefined,
    // Early versions write -1 for a count that they lack.
    inputTokens: countAt(at, "gen_ai.response.prompt_tokens") || undefined,
    outputTokens: countAt(at, "gen_ai.response.completion_tokens") || undefined,
    contentSetting: "set SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS_SENSITIVE=true",
  };
}

/** A prompt is a function to the kernel, and has a tool's span. It is no tool call unless a model asked for it. */
export function reviseSemanticKernel(siblings: readonly DescribedSpan[]): void {
  for (const { span, facts, children } of siblings) {
    if (facts.role === "model") return;
    const isPrompt = facts.role === "tool" && !facts.callId && SCOPE.test(span.source.scope.name);
    if (isPrompt && children.some(holdsModelCall)) facts.role = "workflow";
  }
}

/** Python puts one span around all the calls of a prompt that may use tools. */
function holdsModelCall({ facts, children }: DescribedSpan): boolean {
  return facts.role === "model" || (!facts.role && children.some((child) => child.facts.role === "model"));
}
