import { kindSchema, nearestName, settingsSchema } from "@spanreel/detect";
import { type Json, RUN_STATUSES, STOP_REASONS } from "@spanreel/trace";
import { z } from "zod";

/** Refuses a key that it does not know, and names the nearest that it does. */
function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error(issue): string | undefined {
      if (issue.code !== "unrecognized_keys") return undefined;
      const [key = ""] = issue.keys;
      const nearest = nearestName(key, Object.keys(shape));
      return `unknown key "${key}". ${nearest ? `Did you mean "${nearest}"?` : `The keys are: ${Object.keys(shape).join(", ")}.`}`;
    },
  });
}

const json = z.unknown() as z.ZodType<Json>;
const names = z.array(z.string());
const kinds = z.array(kindSchema);
const texts = z.union([z.string(), z.array(z.string())]);
const version = z.literal(1, "this Spanreel reads `version: 1`");

function isPattern(source: unknown): boolean {
  try {
    return typeof source === "string" && Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}

const pattern = z.string().refine(isPattern, "not a regular expression");
const matcherSchema = strict({ $pattern: pattern, $contains: z.string(), $any: z.literal(true) }).partial();

export type Matcher = z.infer<typeof matcherSchema>;

export function isMatcher(value: unknown): value is Matcher {
  return typeof value === "object" && value !== null && Object.keys(value).some((key) => key.startsWith("$"));
}

const argumentsSchema = z
  .record(
    z.string(),
    json.superRefine((value, context) => {
      for (const issue of (isMatcher(value) && matcherSchema.safeParse(value).error?.issues) || [])
        context.addIssue({ ...issue });
    }),
  )
  .describe("Those that must match, each a value or one of { $pattern }, { $contains } and { $any: true }");

const callSchema = z.union([z.string(), strict({ name: z.string(), arguments: argumentsSchema.optional() })]);
const calls = z.array(callSchema);

export const expectSchema = strict({
  status: z.enum(RUN_STATUSES),
  stopReason: z.enum(STOP_REASONS),
  findings: z
    .union([z.literal("none"), strict({ absent: kinds, present: kinds, exactly: kinds }).partial()])
    .describe("By fail mode or kind. A finding that the agent recovered from does not count"),
  tools: strict({
    called: calls,
    notCalled: calls,
    inOrder: calls.describe("These, in this order, with any others between"),
    path: calls.describe("These and no others, in this order"),
    writes: calls.describe("These and no other writes, in any order"),
  }).partial(),
  guards: names.describe("Exactly the rules that reject a call"),
  heals: names.describe("Exactly the strategies that heal one"),
  answer: z.union([
    z.boolean(),
    strict({
      contains: texts,
      notContains: texts,
      pattern,
      schema: z.record(z.string(), json).describe("A JSON Schema"),
      rubric: z.string().describe("Judged by the model that --judge names"),
    }).partial(),
  ]),
  coverage: z.number().min(0).max(1).describe("The least share of the expected items"),
  limits: strict({ steps: z.int().min(0), tokens: z.int().min(0), costUsd: z.number().min(0) }).partial(),
}).partial();

const stubSchema = strict({
  name: z.string(),
  arguments: argumentsSchema.optional(),
  result: json.optional(),
  error: z.string().optional(),
}).refine(
  (stub) => (stub.result === undefined) !== (stub.error === undefined),
  "a stub needs either `result` or `error`",
);

const shared = {
  expect: expectSchema.optional(),
  stubs: z.array(stubSchema).optional().describe("Answers for calls that the recording lacks"),
  ignoreArguments: z
    .record(z.string(), names)
    .optional()
    .describe("By tool, the arguments that matching leaves out"),
  timeoutSeconds: z.number().positive().max(86_400).optional(),
};
const agent = z.string().optional().describe("A module, from the set's folder: agent.ts, or agents.ts#name");

export const setSchema = strict({
  version,
  description: z.string().optional(),
  agent,
  command: z.array(z.coerce.string()).min(1).optional().describe("A program and its arguments"),
  runsRealTools: z.boolean().optional(),
  defaults: strict({ ...shared, trials: z.int().min(1).max(1000).optional() }).optional(),
  thresholds: strict({
    passRate: z.number().gt(0).max(1).describe("The share of a case's trials that must pass"),
  }).optional(),
  settings: settingsSchema.optional().describe("Detector settings, for a set with no agent"),
})
  .refine((set) => !(set.agent && set.command), {
    path: ["command"],
    error: "a set names an agent or a command, not both",
  })
  .refine((set) => !set.command || set.runsRealTools, {
    path: ["command"],
    error: "the program's own tools really run in a replay. Add `runsRealTools: true` to accept that",
  });

export const caseSchema = strict({
  version,
  description: z.string().optional(),
  task: z.string(),
  agent,
  knownFailure: z
    .boolean()
    .optional()
    .describe("The recording fails the expectations, and only a live model can pass them"),
  ...shared,
});

export type SetFile = z.infer<typeof setSchema>;
export type CaseFile = z.infer<typeof caseSchema>;
export type Expectations = z.infer<typeof expectSchema>;
export type CallPattern = z.infer<typeof callSchema>;
export type Stub = z.infer<typeof stubSchema>;

export function jsonSchemas(): Record<"set" | "case", object> {
  return {
    set: z.toJSONSchema(setSchema, { io: "input" }),
    case: z.toJSONSchema(caseSchema, { io: "input" }),
  };
}
