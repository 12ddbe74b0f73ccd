/** The attributes that Spanreel adds to the GenAI conventions. docs/spans.md describes each. */
export const Attr = {
  /** What a span is, where `gen_ai.operation.name` has no word for it: a `SpanreelKind`. */
  kind: "spanreel.kind",
  /** A span's place among its siblings, which times cannot give for parallel or untimed steps. */
  order: "spanreel.order",
  demo: "spanreel.demo",
  externalId: "spanreel.external_id",
  metadata: "spanreel.metadata",
  scores: "spanreel.scores",
  scope: "spanreel.scope",
  expectedItems: "spanreel.expected_items",
  settings: "spanreel.settings",
  stopReason: "spanreel.stop_reason",
  stopMessage: "spanreel.stop_message",
  findings: "spanreel.findings",
  costUsd: "spanreel.cost_usd",
  /** On a tool or guard span: `healer`, when the model did not ask for the call. */
  caller: "spanreel.caller",
  toolItems: "spanreel.tool.items",
  toolCacheHit: "spanreel.tool.cache_hit",
  guardRule: "spanreel.guard.rule",
  guardAction: "spanreel.guard.action",
  guardMessage: "spanreel.guard.message",
  healErrorClass: "spanreel.heal.error_class",
  healStrategy: "spanreel.heal.strategy",
  healAttempt: "spanreel.heal.attempt",
  healOutcome: "spanreel.heal.outcome",
  subtasks: "spanreel.plan.subtasks",
  interventionMode: "spanreel.intervention.mode",
  interventionKind: "spanreel.intervention.kind",
  interventionAction: "spanreel.intervention.action",
  interventionMessage: "spanreel.intervention.message",
} as const;

export type SpanreelKind =
  "start" | "user" | "iteration" | "guard" | "heal" | "intervene" | "plan" | "replan" | "subtask";
