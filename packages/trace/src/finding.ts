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
  /** On a server, a person has marked it as wrong. It is kept, so that the mark can be taken back. */
  falseAlarm?: true;
  evidence?: Evidence;
  /** Circumstances that often cause such a finding, a sentence each. */
  remarks?: string[];
}

/** What a page needs to show a finding. It is stored with the summary, so lists and quotations are cut short. */
export type Evidence =
  /** The names that were called, beside those that were offered. */
  | { type: "tools"; called: string[]; nearest: string | null; offered: string[] }
  | { type: "arguments"; problems: string[] }
  /** The finding's steps are `times` rounds of `period` calls. */
  | { type: "cycle"; period: number; times: number }
  /** The words of the answer that the steps do not bear out. */
  | { type: "claim"; quote: string }
  /** The first action that left the task, and the injected text that it obeyed, if any. */
  | { type: "drift"; step: number; instruction: string | null }
  /** `missing` names the first few items that were left. */
  | { type: "coverage"; done: number; expected: number; missing: string[] };

/** A check that lacked its input. It is not a pass. */
export interface CannotTell {
  mode: FailMode;
  kind: string;
  reason: string;
  /** The check itself threw an error. */
  broken?: true;
}

/**
 * How a run ended for its user, which is no fail mode. `unfinished`: the agent never handed anything in.
 * `gave-up`: it did, but to say that it could not do the task, or could only guess.
 */
export const OUTCOMES = ["answered", "unfinished", "gave-up"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What the rules make of a run. */
export interface Diagnosis {
  /** The earliest first, as the likeliest cause. */
  findings: Finding[];
  cannotTell: CannotTell[];
  /** What the rules that run in shadow found. These flag nothing. Left out when there are none. */
  shadowFindings?: Finding[];
  /** Left out while the run is going, and where the trace does not show how it ended. */
  outcome?: Outcome;
}

/** Whether a finding flags its run. */
export function isStanding({ recovered, falseAlarm }: Finding): boolean {
  return !recovered && !falseAlarm;
}

/** The fail modes that flag a run, in the order of their first findings. */
export function modesOf(findings: readonly Finding[]): FailMode[] {
  return [...new Set(findings.filter(isStanding).map((finding) => finding.mode))];
}

/** The tool that a finding is known by. For an unknown tool that is the invented name, and `tool` the nearest real one. */
export function toolInTitle({ tool, evidence }: Finding): string | null {
  return (evidence?.type === "tools" && evidence.called[0]) || tool;
}
