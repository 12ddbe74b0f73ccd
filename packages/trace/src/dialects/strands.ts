import type { Span } from "../span.ts";
import { type SpanFacts, textAt } from "./facts.ts";

/** Where Strands Agents departs from the GenAI conventions. */
export function strands({ attributes: at, name, source }: Span): SpanFacts | null {
  if (!source.scope.name.startsWith("strands")) return null;
  return {
    role: /^execute_\w+_loop_cycle$/.test(name) ? "iteration" : undefined,
    failed: at["gen_ai.tool.status"] === "error" || undefined,
    // Its JavaScript edition passes Anthropic's counts on as they are.
    inputExcludesCache:
      (source.scope.name === "strands-agents" && /claude/.test(textAt(at, "gen_ai.request.model") ?? "")) ||
      undefined,
  };
}
