import {
  FAIL_MODES,
  type Json,
  type Message,
  messageOf,
  PLAIN_WORDING,
  parseJson,
  RUN_STATUSES,
  STOP_REASONS,
  stringifyJson,
  UserError,
} from "@spanreel/trace";
import { z } from "zod";

// Users' repositories hold this format, so it can be added to but never changed.

const json = z
  .unknown()
  .optional()
  .transform((value) => (value ?? null) as Json);
const jsonObject = z.record(z.string(), json);
const text = z.string().nullable().default(null);
const strings = z.array(z.string());
const count = z.number().default(0);
const call = { callId: text, name: z.string(), arguments: json };
const caller = z.enum(["model", "healer", "tool", "provider"]).default("model");
const place = {
  /** An index into the recording's sub-agents. */
  agent: z.int().optional(),
  /** An index into its turns. */
  turn: z.int().optional(),
};

const toolCall = z.object({
  type: z.literal("tool"),
  ...place,
  ...call,
  caller,
  outcome: z.enum(["ok", "error", "unknown"]),
  result: text,
  shown: z.string().optional(),
  handoff: z.string().optional(),
  errorClass: text,
  items: strings.nullable().default(null),
  cacheHit: z.boolean().default(false),
  progress: z.string().optional(),
  recalled: strings.optional(),
});

const stepSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("user"),
    ...place,
    text: z.string(),
    recalled: strings.optional(),
    afresh: z.literal(true).optional(),
  }),
  z.object({
    type: z.literal("model"),
    ...place,
    /** `planner`, `healer` or `judge`, if the loop itself did not ask. */
    helper: z.string().optional(),
    /** An index into the recording's prompts. */
    prompt: z.int(),
    /** The index of the model call that it continues, where that is not the one before. */
    follows: z.int().optional(),
    model: text,
    provider: text,
    text,
    reasoning: text,
    calls: z.array(z.object(call)).default([]),
    stopReason: text,
    error: text,
    usage: z
      .object({
        inputTokens: count,
        outputTokens: count,
        cacheReadTokens: count,
        cacheWriteTokens: count,
        reasoningTokens: count,
        cacheWriteHourTokens: z.number().optional(),
      })
      .nullable()
      .default(null),
    costUsd: z.number().nullable().default(null),
  }),
  toolCall,
  z.object({
    type: z.literal("guard"),
    ...place,
    ...call,
    caller,
    rule: z.string(),
    action: z.enum(["reject", "stop", "record"]),
    message: z.string(),
  }),
  z.object({
    type: z.literal("heal"),
    ...place,
    tool: z.string(),
    errorClass: z.string(),
    strategy: z.string(),
    attempt: z.int(),
    outcome: z.enum(["healed", "failed"]),
  }),
  z.object({
    type: z.literal("plan"),
    ...place,
    action: z.enum(["plan", "replan", "subtask"]),
    subtasks: strings,
  }),
  z.object({
    type: z.literal("intervention"),
    ...place,
    mode: z.enum(FAIL_MODES),
    kind: z.string(),
    action: z.enum(["warn", "send-back", "stop"]),
    message: z.string(),
  }),
]);

const toolSchema = z.object({
  name: z.string(),
  description: text,
  parameters: jsonObject.nullable().default(null),
  effect: z.enum(["read", "write", "destructive"]).optional(),
  pollingBudget: z.number().optional(),
});

/** What passed between a program and its model that no step shows. */
const programSchema = z.object({
  /** The rest of its prompts: worked examples, and the schemas that it asks replies to follow. */
  shown: strings,
  /** By the number of the model call, the replies that their steps would not give back as they were. */
  replies: z.record(
    z.string(),
    z.object({
      blocks: json,
      api: z.string().optional(),
      stopSequence: z.string().optional(),
      refusal: z.object({ status: z.int().min(400).max(599), body: z.string() }).optional(),
    }),
  ),
});

export const recordingSchema = z.object({
  version: z.literal(1, "this Spanreel reads version 1"),
  traceId: z.string(),
  agent: text,
  task: z.string(),
  /** In a conversation, all that the user said, the task included. */
  turns: strings.optional(),
  status: z.enum(RUN_STATUSES),
  stopReason: z.enum(STOP_REASONS).nullable().default(null),
  declared: z.object({
    scope: z.object({ paths: strings, tools: strings, readOnly: z.boolean() }).partial().optional(),
    expectedItems: strings.optional(),
    settings: jsonObject.optional(),
  }),
  history: z
    .array(
      z
        .looseObject({ role: z.string(), parts: z.array(z.unknown()) })
        .transform((message) => message as Message),
    )
    .default([]),
  prompts: z.array(
    z.object({
      system: text,
      tools: z.array(toolSchema).nullable().default(null),
      settings: z.record(z.string(), z.union([z.string(), z.number(), z.null()])).optional(),
    }),
  ),
  /** `call` is the index of the step that ran it. */
  subAgents: z.array(z.object({ name: z.string(), call: z.int().optional() })).optional(),
  steps: z.array(stepSchema),
  /** Findings that the built-in detectors cannot make again: a user's own, and the judge's. */
  reported: z
    .array(z.object({ mode: z.enum(FAIL_MODES), kind: z.string(), message: z.string() }))
    .default([]),
  /** Results that no step shows: those added by --record-misses, and those of a program's guarded tools. */
  results: z.array(toolCall).default([]),
  program: programSchema.optional(),
  /** Personal data was redacted, and so is whenever it is written again. */
  redactsPersonalData: z.literal(true).optional(),
});

export type RecordedStep = z.output<typeof stepSchema>;
export type Recording = z.output<typeof recordingSchema>;
export type ProgramTraffic = z.output<typeof programSchema>;
export type RecordedResult = z.output<typeof toolCall>;

export function parseRecording(source: string, path: string): Recording {
  try {
    return recordingSchema.parse(parseJson(source), PLAIN_WORDING);
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    throw new UserError(
      `${path} is not a recording: ${issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error)}`,
    );
  }
}

/** Holds no id or time that would change from one recording of a run to the next, and leaves defaults out. */
export function writeRecording({ steps, results, ...rest }: Recording): string {
  const isDefault = ([key, value]: [string, unknown]): boolean =>
    value === null || value === false || (key === "caller" && value === "model");
  const brief = (step: object): object =>
    Object.fromEntries(Object.entries(step).filter((entry) => !isDefault(entry)));
  return `${stringifyJson({ ...rest, steps: steps.map(brief), results: results.map(brief) }, 2)}\n`;
}
