import { FAIL_MODES, parseGiven } from "@spanreel/trace";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import type { Settings, Thresholds } from "./agent-settings.ts";
import { KINDS } from "./kinds.ts";

const atLeast = (least: number): z.ZodInt => z.int().min(least);

const thresholdsSchema = z.strictObject({
  repeats: atLeast(2),
  cycles: atLeast(2),
  retries: atLeast(2),
  idleIterations: atLeast(2),
  rewordings: atLeast(2),
  pollingBudget: atLeast(1),
  coverage: z.number().gt(0).max(1),
}) satisfies z.ZodType<Thresholds>;

/** The fail modes, and the kinds of our own rules. */
export const BUILT_IN_NAMES: readonly string[] = [...FAIL_MODES, ...Object.keys(KINDS)];

/** A user's own kind may have any name, but one that is nearly ours is a slip. */
export const kindSchema = z.string().superRefine((name, context) => {
  const meant = !BUILT_IN_NAMES.includes(name) && BUILT_IN_NAMES.find((kind) => distance(kind, name) <= 2);
  if (meant) context.addIssue({ code: "custom", message: `"${name}" is no kind. Did you mean "${meant}"?` });
});

const tuning = {
  mute: z.array(kindSchema).optional(),
  shadow: z.array(kindSchema).optional(),
  thresholds: thresholdsSchema.partial().optional(),
};

const toolSchema = z.strictObject({ ...tuning, effect: z.enum(["read", "write", "destructive"]).optional() });
const agentSchema = z.strictObject({ ...tuning, tools: z.record(z.string(), toolSchema).optional() });

export const settingsSchema = agentSchema.extend({ agents: z.record(z.string(), agentSchema).optional() });

export function parseSettings(value: unknown, source = "The detector settings"): Settings {
  return parseGiven(settingsSchema, value, `${source} cannot be used:`);
}
