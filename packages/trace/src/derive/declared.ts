import { z } from "zod";
import { Attr } from "../attributes.ts";
import { jsonAt } from "../dialects/facts.ts";
import { FAIL_MODES, type Finding } from "../finding.ts";
import { asArray, asObject, type Json, unwrapJson } from "../json.ts";
import type { Declared } from "../run.ts";
import type { Step } from "../step.ts";
import { stringsAt } from "./span-steps.ts";
import type { SpanNode } from "./tree.ts";

const scopeSchema = z.object({
  paths: z.array(z.string()).optional(),
  tools: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
});

const findingSchema = z.object({
  mode: z.enum(FAIL_MODES),
  kind: z.string().min(1).max(100),
  message: z.string(),
  fix: z.string().default(""),
  confidence: z.enum(["high", "medium", "low"]).default("high"),
  tool: z.string().nullable().default(null),
  spanIds: z.array(z.string()).default([]),
  wastedTokens: z.int().min(0).nullable().default(null),
  wastedCostUsd: z.number().min(0).nullable().default(null),
  recovered: z.boolean().default(false),
});

function valueAt(node: SpanNode | undefined, key: string): Json | undefined {
  return node && unwrapJson(jsonAt(node.span.attributes, key));
}

/** Each from the outermost span that has it. */
export function declaredIn(nodes: readonly SpanNode[]): Declared {
  const having = (key: string): SpanNode | undefined => nodes.find(({ span }) => key in span.attributes);
  const scope = valueAt(having(Attr.scope), Attr.scope);
  const expectedItems = stringsAt(having(Attr.expectedItems)?.span.attributes ?? {}, Attr.expectedItems);
  const settings = asObject(valueAt(having(Attr.settings), Attr.settings));
  const parsedScope = scope === undefined ? undefined : scopeSchema.safeParse(scope).data;
  return {
    ...(parsedScope && { scope: parsedScope }),
    ...(expectedItems && { expectedItems }),
    ...(settings && { settings }),
  };
}

/** Findings travel with the spans of their evidence, since a step's number depends on what else has arrived. */
export function findingsIn(nodes: readonly SpanNode[], steps: readonly Step[]): Finding[] {
  const reported = nodes
    .filter(({ span }) => Attr.findings in span.attributes)
    .flatMap((node) => asArray(valueAt(node, Attr.findings)) ?? [])
    .flatMap((finding) => findingSchema.safeParse(finding).data ?? []);
  if (reported.length === 0) return [];
  const stepOf = new Map(steps.map(({ spanId }, index) => [spanId, index]));
  return reported.map((finding) => ({
    ...finding,
    steps: finding.spanIds.flatMap((id) => stepOf.get(id) ?? []),
  }));
}
