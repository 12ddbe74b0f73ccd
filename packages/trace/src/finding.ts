export const FAIL_MODES = ["hallucination", "loop", "hijack", "sandbagging"] as const;
export type FailMode = (typeof FAIL_MODES)[number];

export interface Finding {
  mode: FailMode;
  kind: string;
  /** One sentence that names the concrete things. */
  message: string;
  /** What to change so that it does not happen again. */
  fix: string;
  confidence: "high" | "medium" | "low";
  /** The tool at the centre of it, if there is one. */
  tool: string | null;
  /** The evidence, earliest first, as indexes into the run's steps. */
  steps: number[];
  /** The spans of those steps. */
  spanIds: string[];
  /** What the model calls that it made useless cost. Null where usage or prices are unknown. */
  wastedTokens: number | null;
  wastedCostUsd: number | null;
  /** The agent put it right before it ended. It is kept, but does not flag the run. */
  recovered: boolean;
}

/** A check that lacked its input. It is not a pass. */
export interface CannotTell {
  mode: FailMode;
  kind: string;
  reason: string;
}

/** What the detectors make of a run. */
export interface Diagnosis {
  /** The earliest first, as the likeliest cause. */
  findings: Finding[];
  cannotTell: CannotTell[];
}

/** The fail modes that flag a run, in the order of their first findings. */
export function modesOf(findings: readonly Finding[]): FailMode[] {
  return [...new Set(findings.filter((finding) => !finding.recovered).map((finding) => finding.mode))];
}
