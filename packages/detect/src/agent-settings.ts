import type { Effect, FailMode } from "@spanreel/trace";

export interface Thresholds {
  /** Identical calls with one result that make a `repeat`, and announcements that make `empty-promises`. */
  repeats: number;
  /** Rounds of a cycle that make an `oscillation`. */
  cycles: number;
  /** Failures of a tool in a row that make a `retry-spiral`. */
  retries: number;
  /** Iterations in a row with nothing new that make `no-progress`. */
  idleIterations: number;
  /** Wordings of one search that make a `reworded-search`. */
  rewordings: number;
  /** Identical calls allowed to a tool that is being polled. */
  pollingBudget: number;
  /** The share of the expected items below which the work is partial. */
  coverage: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = {
  repeats: 3,
  cycles: 2,
  retries: 4,
  idleIterations: 10,
  rewordings: 6,
  pollingBudget: 20,
  coverage: 1,
};

export interface Named {
  mode: FailMode;
  kind: string;
}

type Tuning = {
  /** Kinds or whole fail modes that are not looked for. */
  mute?: string[];
  /** Kinds or whole fail modes whose findings are recorded, but flag nothing. */
  shadow?: string[];
  thresholds?: Partial<Thresholds>;
};
type Layer = Tuning & { effect?: Effect };
type AgentLayer = Tuning & { tools?: Record<string, Layer> };
export type Settings = AgentLayer & { agents?: Record<string, AgentLayer> };

/** The settings that hold for one agent. The narrower entry wins, and of two sources the later. */
export class AgentSettings {
  readonly #layers: AgentLayer[];

  constructor(sources: readonly Settings[], agent: string | null) {
    this.#layers = sources.flatMap((source) => [source, ...entry(source.agents, agent)]);
  }

  threshold(name: keyof Thresholds, tool: string | null = null): number {
    const layer = this.#layersFor(tool).findLast(({ thresholds }) => thresholds?.[name] !== undefined);
    return layer?.thresholds?.[name] ?? DEFAULT_THRESHOLDS[name];
  }

  /** What was set for this tool alone. */
  ofTool(tool: string): Layer[] {
    return this.#layers.filter(({ tools }) => tools).flatMap((layer) => entry(layer.tools, tool));
  }

  mutes(rule: Named, tool: string | null = null): boolean {
    return this.#lists("mute", rule, tool);
  }

  shadows(rule: Named, tool: string | null = null): boolean {
    return this.#lists("shadow", rule, tool);
  }

  #lists(list: "mute" | "shadow", { mode, kind }: Named, tool: string | null): boolean {
    return this.#layersFor(tool).some((layer) => layer[list]?.includes(kind) || layer[list]?.includes(mode));
  }

  #layersFor(tool: string | null): Layer[] {
    return tool === null ? this.#layers : [...this.#layers, ...this.ofTool(tool)];
  }
}

function entry<Value>(record: Record<string, Value> | undefined, key: string | null): Value[] {
  const value = record && key !== null && Object.hasOwn(record, key) ? record[key] : undefined;
  return value === undefined ? [] : [value];
}
