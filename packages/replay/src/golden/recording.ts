import {
  FAIL_MODES,
  type Json,
  type Message,
  messageOf,
  parseJson,
  RUN_STATUSES,
  type Run,
  STOP_REASONS,
  type Step,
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
const caller = z.enum(["model", "healer", "tool"]).default("model");

const toolCall = z.object({
  type: z.literal("tool"),
  ...call,
  caller,
  outcome: z.enum(["ok", "error", "unknown"]),
  result: text,
  errorClass: text,
  items: strings.nullable().default(null),
  cacheHit: z.boolean().default(false),
  progress: z.string().optional(),
  recalled: strings.optional(),
});

const stepSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("user"), text: z.string(), recalled: strings.optional() }),
  z.object({
    type: z.literal("model"),
    /** `planner`, `healer` or `judge`, if the loop itself did not ask. */
    helper: z.string().optional(),
    /** An index into the recording's prompts. */
    prompt: z.int(),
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
      })
      .nullable()
      .default(null),
    costUsd: z.number().nullable().default(null),
  }),
  toolCall,
  z.object({
    type: z.literal("guard"),
    ...call,
    caller,
    rule: z.string(),
    action: z.enum(["reject", "stop", "record"]),
    message: z.string(),
  }),
  z.object({
    type: z.literal("heal"),
    tool: z.string(),
    errorClass: z.string(),
    strategy: z.string(),
    attempt: z.int(),
    outcome: z.enum(["healed", "failed"]),
  }),
  z.object({ type: z.literal("plan"), action: z.enum(["plan", "replan", "subtask"]), subtasks: strings }),
  z.object({
    type: z.literal("intervention"),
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
  replies: z.record(z.string(), z.object({ blocks: json, stopSequence: z.string().optional() })),
});

const recordingSchema = z.object({
  version: z.literal(1, "this Spanreel reads version 1"),
  traceId: z.string(),
  agent: text,
  task: z.string(),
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
  prompts: z.array(z.object({ system: text, tools: z.array(toolSchema).nullable().default(null) })),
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

export type Recording = z.output<typeof recordingSchema>;
export type ProgramTraffic = z.output<typeof programSchema>;
export type RecordedResult = z.output<typeof toolCall>;

export function parseRecording(source: string, path: string): Recording {
  try {
    return recordingSchema.parse(parseJson(source));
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

/** A sub-agent is part of the tool that ran it, so its steps are left out. */
export function recordingOf(run: Run, task = run.task ?? ""): Recording {
  const prompts = new Map<string, Recording["prompts"][number]>();
  const isOwn = ({ subAgent, spanId, type }: Step): boolean =>
    !subAgent || (type === "model" && subAgent.spanId === spanId);
  const steps = run.steps.filter(isOwn).map((step) => {
    if (step.type !== "model") return step;
    const prompt = { system: step.system, tools: step.tools && [...step.tools] };
    const key = stringifyJson(prompt);
    prompts.set(key, prompt);
    return {
      ...step,
      prompt: [...prompts.keys()].indexOf(key),
      ...(step.subAgent && { helper: step.subAgent.name }),
    };
  });
  const { id: traceId, agent, status, stopReason, declared, history } = run;
  const reported = run.reportedFindings.filter(({ recovered }) => !recovered);
  return recordingSchema.parse({
    version: 1,
    traceId,
    agent,
    task,
    status,
    stopReason,
    declared,
    history,
    prompts: [...prompts.values()],
    steps,
    reported,
  });
}

export function stepsOf({ steps, prompts }: Recording): Step[] {
  return steps.map((step, index): Step => {
    const base = { spanId: String(index), subAgent: null, startedAt: null, endedAt: null };
    if (step.type !== "model") return { ...base, ...step };
    const { helper, prompt, ...fields } = step;
    const { system = null, tools = null } = prompts[prompt] ?? {};
    return {
      ...base,
      ...fields,
      system,
      tools,
      subAgent: helper ? { name: helper, spanId: base.spanId } : null,
    };
  });
}
