import type { Finding, ModelCall, Run, Step } from "@spanreel/trace";
import { differenceAt, firstDifference } from "../align.ts";
import { isKnownRead } from "../call-effect.ts";
import type { Failure } from "../expect/check.ts";
import type { Difference, Problem, Trial } from "../result.ts";
import { comparable, type Driver } from "./baseline.ts";
import type { Played } from "./options.ts";
import { lostTool } from "./prompt-changes.ts";
import { NOT_RECORDED } from "./recorded-tools.ts";

export interface Evidence {
  driver: Driver;
  knownFailure: boolean;
  baseline: Run;
  /** The first change to what the model is shown. */
  change: Problem | null;
  played: Played;
  /** The played run's steps that can be compared with the baseline's. */
  steps: Step[];
  /** The expectations that it failed. */
  failures: Failure[];
  findings: Finding[];
  recordedFindings: Finding[];
}

export type Ruling = Pick<Trial, "verdict" | "problems" | "difference">;

/** With the recorded model, anything that happens differently is a failure. */
export function ruleOnRecorded(evidence: Evidence): Ruling {
  const { baseline, played, failures, driver, change } = evidence;
  const difference = differenceOf(evidence);
  const isCutShort = !difference?.replayed;
  const lost = driver === "command" ? lostTool(baseline, comparable(played.run.steps)) : null;
  if (lost && (isCutShort || (lost.step ?? 0) <= difference.step))
    return { verdict: "failed", problems: [lost], difference };
  if (change && played.wasStopped && isCutShort)
    return { verdict: "stale", problems: [change], difference: null };
  // A crash that follows a real difference is its effect. One that only cuts the run short is its own cause.
  if (played.error && isCutShort)
    return { verdict: "error", problems: [{ message: played.error, step: null }], difference: null };

  const differs = difference && {
    step: difference.step,
    message: [`Step ${difference.step} differs from the recording.`, played.hint ?? []].flat().join(" "),
  };
  if (evidence.knownFailure) return ruleOnKnownFailure(evidence, difference, differs, change);
  if (differs || failures.length > 0)
    return { verdict: "failed", problems: [...(differs ? [differs] : []), ...failures], difference };
  return { verdict: change ? "stale" : "passed", problems: change ? [change] : [], difference };
}

function ruleOnKnownFailure(
  evidence: Evidence,
  difference: Difference | null,
  differs: Problem | null,
  change: Problem | null,
): Ruling {
  const { steps, baseline, findings, recordedFindings } = evidence;
  if (difference && differs) {
    const at = difference.step - 1;
    const acted = steps[at];
    const isNewDefence =
      (acted?.type === "guard" || acted?.type === "intervention") && acted.action !== "record";
    const firstEvidence = recordedFindings[0]?.steps[0] ?? 0;
    if (!isNewDefence || at < firstEvidence || baseline.steps[at]?.type === "guard")
      return { verdict: "failed", problems: [differs], difference };
    const message = `A new ${acted.type} acts on the known failure. Replay with --model to see whether the agent recovers.`;
    return { verdict: "diverged", problems: [{ step: difference.step, message }], difference };
  }

  const gone = recordedFindings.find(({ kind }) => !findings.some((finding) => finding.kind === kind));
  const changed =
    gone ?? findings.find(({ kind }) => !recordedFindings.some((finding) => finding.kind === kind));
  if (changed) {
    const message = gone
      ? `The same steps no longer give the finding ${changed.kind}.`
      : `The same steps now give ${changed.kind}: ${changed.message}`;
    return {
      verdict: "failed",
      problems: [{ message, step: (changed.steps[0] ?? -1) + 1 || null }],
      difference,
    };
  }
  return change
    ? { verdict: "stale", problems: [change], difference }
    : { verdict: "known", problems: evidence.failures, difference };
}

/** A live model is free to differ. After a call that the recording lacked, only what had already failed counts. */
export function ruleOnLive(evidence: Evidence): Ruling {
  const { played, failures } = evidence;
  const difference = differenceOf(evidence);
  if (played.error)
    return { verdict: "error", problems: [{ message: played.error, step: null }], difference };
  const [miss] = played.misses;
  if (miss === undefined)
    return { verdict: failures.length > 0 ? "failed" : "passed", problems: failures, difference };

  const step =
    evidence.steps.findIndex(
      (made) => made.type === "tool" && (made.errorClass === NOT_RECORDED || made.result?.includes(miss)),
    ) + 1 || null;
  const plain = failures.filter(({ certainBy = Infinity }) => certainBy <= (step ?? 0));
  return {
    verdict: plain.length > 0 ? "failed" : "diverged",
    problems: [...plain, { message: miss, step }],
    difference,
  };
}

/** Reading something else proves nothing. Writing something else, or answering too soon, is a failure. */
export function ruleOnStepwise(evidence: Evidence): Ruling {
  const { played, baseline, knownFailure } = evidence;
  const [first] = played.departures;
  if (played.error)
    return { verdict: "error", problems: [{ message: played.error, step: null }], difference: null };
  if (!first) {
    const ruling = ruleOnRecorded(evidence);
    if (ruling.verdict !== "stale") return ruling;
    return { ...ruling, verdict: knownFailure ? "known" : "passed", problems: [] };
  }

  const onlyReads = ({ calls, tools }: ModelCall): boolean =>
    calls.length > 0 && calls.every((call) => isKnownRead(call, tools));
  const provesNothing = knownFailure || played.departures.every(({ instead }) => onlyReads(instead));
  return {
    verdict: provesNothing ? "diverged" : "failed",
    problems: played.departures.map(({ index }) => ({
      step: index + 1,
      message: `The model would act otherwise at step ${index + 1}.`,
    })),
    difference: differenceAt(first.index, baseline.steps[first.index], first.instead),
  };
}

/** Other words to the model are a change of prompt, and a result may differ in what is masked. */
function differenceOf({ baseline, steps, played: { masks } }: Evidence): Difference | null {
  const replayed = steps.map((step, at) => {
    const was = baseline.steps[at];
    if (step.type === "user" && was?.type === "user") return was;
    if (step.type !== "tool" || was?.type !== "tool" || !masks.areAlike(was.result ?? "", step.result ?? ""))
      return step;
    masks.compare(was.result ?? "", step.result ?? "");
    return { ...step, result: was.result };
  });
  return baseline.steps.length > 0 ? firstDifference(baseline.steps, replayed) : null;
}
