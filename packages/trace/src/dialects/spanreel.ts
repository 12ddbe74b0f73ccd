import { Attr, SPANREEL_KINDS } from "../attributes.ts";
import { asObject, unwrapJson } from "../json.ts";
import type { Span } from "../span.ts";
import { jsonAt, type SpanFacts, textAt } from "./facts.ts";

/** What `spanreel.*` adds to the GenAI conventions. Any framework may send it. */
export function spanreel({ attributes: at }: Span): SpanFacts | null {
  if (!(Attr.order in at || Attr.kind in at || Attr.metadata in at || Attr.scores in at)) return null;
  const role = SPANREEL_KINDS.find((kind) => kind === at[Attr.kind]);
  return {
    role,
    metadata: asObject(unwrapJson(jsonAt(at, Attr.metadata))),
    scores: asObject(unwrapJson(jsonAt(at, Attr.scores))),
    contentSetting: Attr.order in at ? "leave telemetry.captureContent on" : undefined,
    ...(role && {
      input: jsonAt(at, "gen_ai.input.messages"),
      tool: textAt(at, "gen_ai.tool.name"),
      callId: textAt(at, "gen_ai.tool.call.id"),
      arguments: jsonAt(at, "gen_ai.tool.call.arguments"),
    }),
  };
}
