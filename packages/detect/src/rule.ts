import { type Evidence, FAIL_MODES, type FailMode, type Finding, type Run, UserError } from "@spanreel/trace";
import type { Facts } from "./facts/facts.ts";

/** What a rule has seen. `detect` makes a `Finding` of it. */
export interface Observation {
  /** One sentence that names the concrete things. */
  message: string;
  /** The evidence, as indexes into the run's steps. */
  steps: number[];
  fix?: string;
  tool?: string | null;
  /** `high` unless given. */
  confidence?: Finding["confidence"];
  /** The steps whose model calls were spent for nothing. The evidence, unless given. */
  wasted?: number[];
  evidence?: Evidence;
}

export type Report = Observation | { cannotTell: string };

/** A kind of finding, as the docs and the app explain it. */
export interface KindDescription {
  mode: FailMode;
  kind: string;
  title: string;
  /** What it flags, in a sentence. */
  description: string;
  /** What to change, for a finding that gives no fix of its own. */
  fix: string;
}

/** Spanreel's own rules and a user's are all of this type. */
export interface Rule extends KindDescription {
  /**
   * A pure function, which is called for the run's own agent and for each sub-agent. Inside a live agent it is
   * called after every step, on the run so far.
   */
  check(facts: Facts): Iterable<Report>;
}

/** A short form of a rule, for one that reads the whole run and needs no facts. */
export interface RunDetector {
  mode: FailMode;
  kind: string;
  /** A pure function. Inside a live agent it is called after every step, on the run so far. */
  detect(run: Run): Iterable<Report>;
}

/** What a user may add to the built-in rules. */
export type Detector = Rule | RunDetector;

export function defineRule(rule: Pick<Rule, "mode" | "kind" | "check"> & Partial<Rule>): Rule {
  if (hasKind(rule) && typeof rule.check === "function")
    return { title: rule.kind, description: "", fix: "", ...rule };
  throw new UserError(`A rule needs a kind, a check function and a mode: ${FAIL_MODES.join(", ")}.`);
}

export function defineDetector(detector: RunDetector): RunDetector {
  if (hasKind(detector) && typeof detector.detect === "function") return detector;
  throw new UserError(`A detector needs a kind, a detect function and a mode: ${FAIL_MODES.join(", ")}.`);
}

export function isDetector(value: unknown): value is Detector {
  return hasKind(value) && ["check", "detect"].some((name) => typeof Reflect.get(value, name) === "function");
}

export function toRule(detector: Detector): Rule {
  if (!("detect" in detector)) return detector;
  const { mode, kind } = detector;
  return defineRule({ mode, kind, check: ({ run, isSubAgent }) => (isSubAgent ? [] : detector.detect(run)) });
}

function hasKind(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  const { mode, kind } = value as Partial<Rule>;
  return FAIL_MODES.some((name) => name === mode) && typeof kind === "string";
}
