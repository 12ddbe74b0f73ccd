import type { Span } from "../span.ts";
import { anthropicSdk } from "./anthropic-sdk.ts";
import { anyAgent } from "./any-agent.ts";
import { claudeCode, reviseClaudeCode } from "./claude-code.ts";
import { type Dialect, mergeFacts, type Revision, type SpanFacts } from "./facts.ts";
import { genAi } from "./gen-ai.ts";
import { genAiEvents } from "./gen-ai-events.ts";
import { googleAdk } from "./google-adk.ts";
import { langfuse } from "./langfuse.ts";
import { openInference } from "./open-inference.ts";
import { openLlmetry } from "./open-llmetry.ts";
import { reviseSemanticKernel, semanticKernel } from "./semantic-kernel.ts";
import { spanreel } from "./spanreel.ts";
import { reviseSpringAi, springAi } from "./spring-ai.ts";
import { strands } from "./strands.ts";
import { vercelAi } from "./vercel-ai.ts";

/** One span often speaks several. Where they disagree, the earlier wins. */
const DIALECTS: Dialect[] = [
  spanreel,
  vercelAi,
  openInference,
  googleAdk,
  anthropicSdk,
  claudeCode,
  langfuse,
  springAi,
  semanticKernel,
  anyAgent,
  strands,
  openLlmetry,
  genAi,
  genAiEvents,
];

/** For the dialects that spread what they say of one call over several spans. */
export const REVISIONS: Revision[] = [reviseClaudeCode, reviseSpringAi, reviseSemanticKernel];

export function factsOf(span: Span): SpanFacts {
  const spoken: SpanFacts[] = [];
  for (const dialect of DIALECTS) {
    const facts = dialect(span);
    if (facts) spoken.push(facts);
  }
  return spoken.length > 1 ? mergeFacts(...spoken) : (spoken[0] ?? {});
}
