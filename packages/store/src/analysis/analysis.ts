import type { Finding, Run, Step, Summary } from "@spanreel/trace";
import type { RubricJob, RubricVerdict } from "../checks/rubric-verdicts.ts";
import type { ScoreRule } from "../scores/condition.ts";
import type { Score } from "../scores/score.ts";
import type { StoredTrace } from "../spans/read-rows.ts";

/** A trace that is due, with all that its analysis reads. */
export interface Claimed extends Due {
  stored(): StoredTrace;
  scoreRules: ScoreRule[];
}

export interface Due {
  project: string;
  id: string;
  replayId: string | null;
  revision: number;
  spanCount: number;
  bytes: number;
  firstSeenAt: Date;
  lastSeenAt: Date;
  /** No more of it is expected. */
  silent: boolean;
  /** Those that were posted. */
  scores: Record<string, Score> | null;
  /** By the rubric's id. */
  rubricVerdicts: Record<string, RubricVerdict> | null;
  marks: { subject: string; verdict: string; reason: string | null; at: string }[] | null;
  /** What the judge added, as JSON. */
  judgement: string | null;
}

export interface Analysis {
  run: Run;
  summary: Summary;
  detectorsVersion: number;
  /** The tool calls that failed, marked so or not. */
  failedCalls: ReadonlySet<Step>;
  /** The other traces that its spans link to. */
  links: string[];
  /** The findings that no later span can undo, even if the run goes on. */
  lasting: ReadonlySet<Finding>;
  promptId: string | null;
  wantsJudge: boolean;
  /** The rubrics of the project's own checks that the judge is to hold it to. */
  rubrics: RubricJob[];
  /** Why the trace could not be analysed. The run is then a blank that says so. */
  setAside: string | null;
}
