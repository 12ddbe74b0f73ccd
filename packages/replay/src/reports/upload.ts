import type { Span } from "@spanreel/trace";
import { z } from "zod";
import type { Comparison } from "../compare/comparison.ts";
import { type CaseResult, type Tally, VERDICTS } from "../result.ts";

/** What a server keeps of a replay, besides its cases. */
export interface ReplayReport {
  tally: Tally;
  userCode: boolean;
  comparisons?: Comparison[];
  /** Unset in the reports of older releases. */
  setup?: ReplaySetup;
}

const label = z.string().max(500);
const count = z.int().min(0);

const setupSchema = z
  .object({
    model: z.string(),
    case: z.string(),
    filter: z.string(),
    stepwise: z.boolean(),
    fromStep: z.number(),
    /** The name of the file. */
    prompt: z.string(),
    judge: z.string(),
    trials: z.number(),
    maxCost: z.number(),
    liveTools: z.array(z.string()),
  })
  .partial();

/** How a replay was asked to run, by the names of the command's options. */
export type ReplaySetup = z.infer<typeof setupSchema>;

/** Of a command's options, those that say so. */
export function setupOf(options: ReplaySetup): ReplaySetup {
  return setupSchema.parse(options);
}

export const replayUploadSchema = z.object({
  id: z.uuid(),
  kind: z.enum(["replay", "compare"]),
  origin: z.enum(["ci", "cli", "browser", "demo"]),
  set: label,
  branch: label.nullable(),
  commit: label.nullable(),
  model: label.nullable(),
  report: z.looseObject({
    tally: z.record(z.enum(VERDICTS), count),
    userCode: z.boolean(),
    setup: setupSchema.optional(),
  }),
});

const steps = z.array(
  z.looseObject({ type: z.enum(["user", "model", "tool", "guard", "heal", "plan", "intervention"]) }),
);
const wordChange = z.object({ change: z.enum(["same", "removed", "added"]), text: z.string() });
const texts = z.array(z.string());
const trial = z.looseObject({
  unchecked: z
    .object({
      toolsNotRun: texts,
      masked: z.array(z.object({ kind: z.string(), value: z.string() })),
      lacking: texts,
    })
    .optional(),
  verdict: z.enum(VERDICTS),
  problems: z.array(z.looseObject({ message: z.string(), diff: z.array(wordChange).optional() })),
  steps,
  traceId: z.hex().length(32).nullable(),
});

export const casesUploadSchema = z.array(
  z.object({
    /** In a comparison, whose result it is. */
    candidate: label.default(""),
    result: z.looseObject({
      case: label,
      verdict: z.enum(VERDICTS),
      trials: z.array(trial),
      recorded: steps,
    }),
  }),
);

export type ReplayUpload = Omit<z.infer<typeof replayUploadSchema>, "report"> & { report: ReplayReport };

export interface CaseUpload {
  candidate: string;
  result: CaseResult;
}

/** What a replay that a server started tells that server. */
export type ParentMessage = { total: number } | { result: CaseResult; spans: Span[] };
