import { kindSchema, nearestName, settingsSchema } from "@spanreel/detect";
import { type Json, PLAIN_WORDING, RUN_STATUSES, STOP_REASONS, stringifyJson } from "@spanreel/trace";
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
      for (const issue of (isMatcher(value) && matcherSchema.safeParse(value, PLAIN_WORDING).error?.issues) ||
        [])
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
      notPattern: pattern,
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

const serviceSchema = strict({
  path: z.string().startsWith("/", "a path starts with /").default("/"),
  body: json.describe("Sent as JSON, with {{turn}} and {{conversation}} filled in"),
  headers: z.record(z.string(), z.string()).optional(),
}).refine(({ path, body }) => stringifyJson([path, body]).includes("{{turn}}"), {
  path: ["body"],
  error: 'nothing holds "{{turn}}", so the service would not hear the user',
});

export const setSchema = strict({
  version,
  description: z.string().optional(),
  agent,
  command: z.array(z.coerce.string()).min(1).optional().describe("A program and its arguments"),
  cwd: z.string().optional().describe("The folder that the program starts in, from the set's own"),
  http: serviceSchema.optional().describe("The command is a service, to which each turn is posted"),
  liveTools: names.optional().describe("The tools that really run"),
  handoffs: names
    .optional()
    .describe("Tools that only pass the conversation on, beside those that recordings show"),
  volatile: z
    .array(pattern)
    .optional()
    .describe("What else changes on every run, beside dates, times and ids"),
  runsRealTools: z
    .boolean()
    .optional()
    .describe("Every call reaches the program, so all its tools really run"),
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
  .superRefine((set, context) => {
    for (const key of set.command ? [] : (["cwd", "http", "handoffs"] as const))
      if (set[key]) context.addIssue({ code: "custom", path: [key], message: "this needs a `command`" });
  });

const turnSchema = strict({ task: z.string(), expect: expectSchema.optional() });

export const caseSchema = strict({
  version,
  description: z.string().optional(),
  task: z.string().optional(),
  turns: z.array(turnSchema).min(1).optional().describe("A conversation, in place of one task"),
  metadata: z
    .record(z.string(), json)
    .optional()
    .describe("For the program, which finds it in SPANREEL_CASE"),
  agent,
  knownFailure: z
    .boolean()
    .optional()
    .describe("The recording fails the expectations, and only a live model can pass them"),
  ...shared,
}).refine(({ task, turns }) => (task === undefined) !== (turns === undefined), {
  path: ["task"],
  error: "a case needs either a `task` or `turns`",
});

export type Service = z.infer<typeof serviceSchema>;
export type CaseTurn = z.infer<typeof turnSchema>;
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
