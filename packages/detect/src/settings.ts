import { FAIL_MODES, type FailMode, UserError } from "@spanreel/trace";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { KINDS } from "./kinds.ts";

const atLeast = (least: number): z.ZodInt => z.int().min(least);

const thresholdsSchema = z.strictObject({
  /** Identical calls with one result that make a `repeat`. */
  repeats: atLeast(2),
  /** Rounds of a cycle that make an `oscillation`. */
  cycles: atLeast(2),
  /** Failures of a tool in a row that make a `retry-spiral`. */
  retries: atLeast(2),
  /** Iterations in a row with nothing new that make `no-progress`. */
  idleIterations: atLeast(2),
  /** Identical calls allowed to a tool that is being polled. */
  pollingBudget: atLeast(1),
  /** The share of the expected items below which the work is partial. */
  coverage: z.number().gt(0).max(1),
});

export type Thresholds = z.infer<typeof thresholdsSchema>;

export const DEFAULT_THRESHOLDS: Thresholds = {
  repeats: 3,
  cycles: 2,
  retries: 4,
  idleIterations: 10,
  pollingBudget: 20,
  coverage: 1,
};

/** The fail modes, and the kinds of our own detectors. */
export const BUILT_IN_NAMES: readonly string[] = [...FAIL_MODES, ...Object.keys(KINDS)];

/** A user's own kind may have any name, but one that is nearly ours is a slip. */
export const kindSchema = z.string().superRefine((name, context) => {
  const meant = !BUILT_IN_NAMES.includes(name) && BUILT_IN_NAMES.find((kind) => distance(kind, name) <= 2);
  if (meant) context.addIssue({ code: "custom", message: `"${name}" is no kind. Did you mean "${meant}"?` });
});

const tuning = {
  /** Kinds or whole fail modes. */
  mute: z.array(kindSchema).optional(),
  thresholds: thresholdsSchema.partial().optional(),
};

const toolSchema = z.strictObject({ ...tuning, effect: z.enum(["read", "write", "destructive"]).optional() });
const agentSchema = z.strictObject({ ...tuning, tools: z.record(z.string(), toolSchema).optional() });

export const settingsSchema = agentSchema.extend({ agents: z.record(z.string(), agentSchema).optional() });

export type Settings = z.infer<typeof settingsSchema>;
type Layer = z.infer<typeof toolSchema>;

export function parseSettings(value: unknown, source = "The detector settings"): Settings {
  const parsed = settingsSchema.safeParse(value);
  if (!parsed.success) throw new UserError(`${source} cannot be used:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** The settings that hold for one agent. The narrower entry wins, and of two sources the later. */
export class AgentSettings {
  readonly #layers: z.infer<typeof agentSchema>[];

  constructor(sources: readonly Settings[], agent: string | null) {
    this.#layers = sources.flatMap((source) => [source, ...entry(source.agents, agent)]);
  }

  threshold(name: keyof Thresholds, tool: string | null = null): number {
    const layer = this.#layersFor(tool).findLast(({ thresholds }) => thresholds?.[name] !== undefined);
    return layer?.thresholds?.[name] ?? DEFAULT_THRESHOLDS[name];
  }

  /** What was set for this tool alone. */
  ofTool(tool: string): Layer[] {
    return this.#layers.flatMap((layer) => entry(layer.tools, tool));
  }

  mutes({ mode, kind }: { mode: FailMode; kind: string }, tool: string | null = null): boolean {
    return this.#layersFor(tool).some(({ mute }) => mute?.includes(kind) || mute?.includes(mode));
  }

  #layersFor(tool: string | null): Layer[] {
    return tool === null ? this.#layers : [...this.#layers, ...this.ofTool(tool)];
  }
}

function entry<Value>(record: Record<string, Value> | undefined, key: string | null): Value[] {
  const value = record && key !== null && Object.hasOwn(record, key) ? record[key] : undefined;
  return value === undefined ? [] : [value];
}
