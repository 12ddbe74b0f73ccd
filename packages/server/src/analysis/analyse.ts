import { DEFAULT_THRESHOLDS, DETECTORS_VERSION, detect, forgetSteps, hasFailed } from "@spanreel/detect";
import { promptIdOf } from "@spanreel/replay/releases/prompt";
import type { Analysis, Claimed } from "@spanreel/store/analysis/analysis";
import { numbersOf } from "@spanreel/store/scores/score";
import { spansToDerive, unanalysedRun } from "@spanreel/store/spans/load";
import { type Diagnosis, type Finding, messageOf, type Run, type Span, summarize } from "@spanreel/trace";
import { deriveRun } from "@spanreel/trace/derive";
import type { Logger } from "pino";
import type { ProjectChecks } from "../checks/project-checks.ts";
import { isSampled } from "../checks/rubric.ts";
import type { ServerConfig } from "../config.ts";

/** Never throws: one trace that cannot be read must not hold up the queue. */
export function analyse(trace: Claimed, checks: ProjectChecks, config: ServerConfig, log: Logger): Analysis {
  try {
    const spans = spansToDerive(trace.stored());
    const run = deriveRun(spans, { silent: trace.silent, prices: config.prices });
    Object.assign(run.scores, numbersOf(trace.scores ?? {}));
    const { diagnosis, rubrics } = checks.applyTo(
      trace,
      run,
      withJudgement(detect(run, config), trace.judgement),
    );
    return { rubrics, ...analysisOf(run, spans, diagnosis, config) };
  } catch (error) {
    log.error({ err: error, project: trace.project, trace: trace.id }, "An analysis threw");
    return setAside(trace, messageOf(error).slice(0, 500) || "an error", log);
  } finally {
    forgetSteps();
  }
}

export function setAside({ project, id, spanCount }: Claimed, reason: string, log: Logger): Analysis {
  log.error({ project, trace: id, reason }, "A trace was set aside");
  const run = unanalysedRun(id, spanCount, reason);
  return {
    run,
    summary: summarize(run, { findings: [], cannotTell: [] }),
    detectorsVersion: DETECTORS_VERSION,
    failedCalls: new Set(),
    links: [],
    lasting: new Set(),
    promptId: null,
    wantsJudge: false,
    rubrics: [],
    setAside: reason,
  };
}

function analysisOf(
  run: Run,
  spans: Span[],
  diagnosis: Diagnosis,
  config: ServerConfig,
): Omit<Analysis, "rubrics"> {
  return {
    run,
    summary: summarize(run, diagnosis),
    detectorsVersion: DETECTORS_VERSION,
    failedCalls: new Set(run.steps.filter((step) => step.type === "tool" && hasFailed(step))),
    links: spans
      .filter(({ links }) => links.length > 0)
      .flatMap(({ links }) => links.map(({ traceId }) => traceId))
      .filter((id) => id !== run.id),
    lasting: new Set(diagnosis.findings.filter((finding) => isLasting(finding, config))),
    promptId: promptIdOf(run),
    setAside: null,
    wantsJudge:
      Boolean(config.SPANREEL_JUDGE) &&
      isSampled(run, config.SPANREEL_JUDGE_SAMPLE) &&
      run.status !== "running" &&
      run.task !== null &&
      !run.demo,
  };
}

/** Fewer calls may yet turn out to have been a wait for something that then came. */
function isLasting({ kind, steps }: Finding, { settings }: ServerConfig): boolean {
  return (
    kind === "repeat" &&
    steps.length > (settings?.thresholds?.pollingBudget ?? DEFAULT_THRESHOLDS.pollingBudget)
  );
}

/** The judge's findings replace the detectors' of the same kind, since they are those with its remarks added. */
function withJudgement(diagnosis: Diagnosis, stored: string | null): Diagnosis {
  if (stored === null) return diagnosis;
  const judged: Diagnosis = JSON.parse(stored);
  const kinds = new Set(judged.findings.map(({ kind }) => kind));
  const findings = [...diagnosis.findings.filter(({ kind }) => !kinds.has(kind)), ...judged.findings];
  return {
    ...diagnosis,
    findings: findings.sort((a, b) => (a.steps[0] ?? 0) - (b.steps[0] ?? 0)),
    cannotTell: [...diagnosis.cannotTell, ...judged.cannotTell],
  };
}
