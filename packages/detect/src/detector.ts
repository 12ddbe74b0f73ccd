import { type Evidence, FAIL_MODES, type FailMode, type Finding, type Run, UserError } from "@spanreel/trace";

/** What a detector has seen. `detect` makes a `Finding` of it. */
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

export interface Detector {
  mode: FailMode;
  kind: string;
  /** A pure function. Inside a live agent it is called after every step, on the run so far. */
  detect(run: Run): Iterable<Report>;
}

export function defineDetector(detector: Detector): Detector {
  if (isDetector(detector)) return detector;
  throw new UserError(`A detector needs a kind, a detect function and a mode: ${FAIL_MODES.join(", ")}.`);
}

export function isDetector(value: unknown): value is Detector {
  if (typeof value !== "object" || value === null) return false;
  const { mode, kind, detect } = value as Partial<Detector>;
  return (
    FAIL_MODES.some((known) => known === mode) && typeof kind === "string" && typeof detect === "function"
  );
}
