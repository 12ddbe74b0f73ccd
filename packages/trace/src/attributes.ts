/** The attributes that Spanreel adds to the GenAI conventions. docs/spans.md describes each. */
export const Attr = {
  /** What a span is, where `gen_ai.operation.name` has no word for it: a `SpanreelKind`. */
  kind: "spanreel.kind",
  /** A span's place in its run, which times cannot give for parallel or untimed steps. */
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
  contextWindow: "spanreel.context_window",
  /** On an iteration: what the run had used when it ended. */
  tokensSoFar: "spanreel.tokens_so_far",
  costSoFar: "spanreel.cost_usd_so_far",
  /** Who made a call, if not the agent's model: `healer` or `tool`, and on a model call `planner` or `judge`. */
  caller: "spanreel.caller",
  toolItems: "spanreel.tool.items",
  toolProgress: "spanreel.tool.progress",
  toolCacheHit: "spanreel.tool.cache_hit",
  /** The call was asked for, but nothing shows that it ended. */
  toolUnanswered: "spanreel.tool.unanswered",
  /** On a span that holds something an importer did not understand: what kind of thing it is. */
  unread: "spanreel.unread",
  /** On a span that is no step, such as a compaction or an unread part: what it holds. */
  content: "spanreel.content",
  recalled: "spanreel.memory.recalled",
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

export const SPANREEL_KINDS = [
  "start",
  "user",
  "iteration",
  "guard",
  "heal",
  "intervene",
  "plan",
  "replan",
  "subtask",
] as const;
export type SpanreelKind = (typeof SPANREEL_KINDS)[number];

/** The attributes that list messages, which an agent sends again with every call. */
export const MESSAGE_LIST_ATTRIBUTES = [
  "gen_ai.input.messages",
  "gen_ai.output.messages",
  "ai.prompt.messages",
];
