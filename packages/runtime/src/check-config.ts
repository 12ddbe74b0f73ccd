import { settingsSchema } from "@spanreel/detect";
import { asObject, FAIL_MODES, parseGiven, UserError } from "@spanreel/trace";
import { z } from "zod";
import { type AgentConfig, POLICIES } from "./config.ts";
import { guardsOf } from "./guards/guards.ts";
import type { Tool } from "./tools/tool.ts";
import { warn } from "./warn.ts";

const anything = z.unknown();
const policy = z.enum(POLICIES);
const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType => z.strictObject(shape).partial();

/** Catches what types cannot: a misspelt key in plain JavaScript, or a number out of range. */
const configSchema = z
  .strictObject({
    name: z.string().min(1),
    version: z.string(),
    model: anything,
    system: z.string(),
    secrets: anything,
    guards: anything,
    approve: anything,
    judge: anything,
    memory: anything,
    answerCache: z.looseObject({ find: z.function() }, "Use answerCache()."),
    prices: anything,
    reportProgress: z.boolean(),
    giveUp: z.boolean(),
    cache: z.boolean(),
    tools: z.array(z.looseObject({ name: z.string(), execute: z.function() })),
    scope: section({ paths: z.array(z.string()), tools: z.array(z.string()), readOnly: z.boolean() }),
    limits: section({
      iterations: z.int().positive(),
      tokens: z.int().positive(),
      costUsd: z.number().positive(),
      seconds: z.number().positive(),
    }),
    healer: z.literal(false).or(section({ budget: z.int().min(0), rules: anything })),
    detection: section({
      policy: policy.or(z.partialRecord(z.enum(FAIL_MODES), policy)),
      sendBacks: z.int().min(0),
      settings: settingsSchema,
      detectors: z.array(anything),
    }),
    coverage: section({
      minCoverage: z.number().gt(0).max(1),
      enforce: z.boolean(),
      batchSize: z.int().positive(),
    }),
    planner: z.boolean().or(section({ maxReplans: z.int().min(0) })),
    telemetry: z.literal(false).or(
      section({
        url: z.url(),
        apiKey: z.string(),
        project: z.string(),
        captureContent: z.boolean(),
        redact: anything,
      }),
    ),
  })
  .partial()
  .required({ name: true });

export function checkConfig(config: AgentConfig): void {
  parseGiven(configSchema, config, "The agent cannot be defined:");
  guardsOf(config, []);

  const names = config.tools?.map(({ name }) => name) ?? [];
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new UserError(`The agent ${config.name} has two tools named ${twice}.`);
  for (const tool of config.tools ?? []) warnOfUndescribed(tool);
}

/** A model has to guess at a field that is not described, which is where bad arguments come from. */
function warnOfUndescribed({ name, parameters }: Tool): void {
  const fields = Object.entries(asObject(parameters?.properties) ?? {});
  const bare = fields.filter(([, field]) => !asObject(field)?.description).map(([key]) => key);
  if (bare.length > 0) warn(`The tool ${name} has no description for: ${bare.join(", ")}.`);
}
