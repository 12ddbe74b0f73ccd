import type { Span } from "../span.ts";
import { anthropicSdk } from "./anthropic-sdk.ts";
import { anyAgent } from "./any-agent.ts";
import { type Dialect, mergeFacts, type SpanFacts } from "./facts.ts";
import { genAi } from "./gen-ai.ts";
import { genAiEvents } from "./gen-ai-events.ts";
import { googleAdk } from "./google-adk.ts";
import { openInference } from "./open-inference.ts";
import { openLlmetry } from "./open-llmetry.ts";
import { spanreel } from "./spanreel.ts";
import { strands } from "./strands.ts";
import { vercelAi } from "./vercel-ai.ts";

/** One span often speaks several. Where they disagree, the earlier wins. */
const DIALECTS: Dialect[] = [
  spanreel,
  vercelAi,
  openInference,
  googleAdk,
  anthropicSdk,
  anyAgent,
  strands,
  openLlmetry,
  genAi,
  genAiEvents,
];

export function factsOf(span: Span): SpanFacts {
  return mergeFacts(...DIALECTS.map((dialect) => dialect(span)));
}
