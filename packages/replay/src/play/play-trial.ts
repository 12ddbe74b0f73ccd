import { detect } from "@spanreel/detect";
import type { Model } from "@spanreel/models";
import type { Agent } from "@spanreel/runtime";
import { type Finding, type Json, type Run, type Step, summarize, UserError } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import { checkCase } from "../expect/expectations.ts";
import { checkFindingNames } from "../expect/findings.ts";
import { checkRubrics } from "../expect/rubrics.ts";
import { checkToolNames } from "../expect/tools.ts";
import { playCommand } from "../gate/play-command.ts";
import type { Line } from "../gate/script.ts";
import type { GoldenCase } from "../golden/golden-set.ts";
import { Masks } from "../masks/masks.ts";
import { measureSummary } from "../measures.ts";
import type { Trial } from "../result.ts";
import { comparable, type Driver } from "./baseline.ts";
import { withInnerSteps } from "./inner-steps.ts";
import { modeOf, type Played, type ReplayOptions } from "./options.ts";
import { playAgent } from "./play-agent.ts";
import { PromptChanges } from "./prompt-changes.ts";
import { StandIn } from "./stand-in.ts";
import { ruleOnLive, ruleOnRecorded, ruleOnStepwise } from "./verdict.ts";

/** A case, with all that its trials share. */
export interface Prepared {
  golden: GoldenCase;
  driver: Driver;
  agent: Agent | null;
  baseline: Run;
  /** For a program on a live model, all its set's recordings, which show its handoffs. */
  scripts: Line[][];
  live: Model | null;
  judge: Model | null;
  options: ReplayOptions;
}

const DEFAULT_TIMEOUT_SECONDS = 120;
const RULINGS = {
  recorded: ruleOnRecorded,
  stepwise: ruleOnStepwise,
  live: ruleOnLive,
  "from-step": ruleOnLive,
  traces: ruleOnLive,
};

export async function play({
  golden,
  driver,
  agent,
  baseline,
  scripts,
  live,
  options,
}: Prepared): Promise<Played> {
  const seconds = options.timeoutSeconds ?? golden.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), seconds * 1000);
  const signal = options.signal ? AbortSignal.any([deadline.signal, options.signal]) : deadline.signal;
  const masks = new Masks(golden.set.volatile);
  const casting = {
    masks,
    live,
    stepwise: options.stepwise ?? false,
    fromStep: options.fromStep ?? 1,
    ignoreArguments: golden.ignoreArguments ?? {},
  };
  const staging = { golden, baseline, masks, options, signal, model: new StandIn(baseline, casting) };
  const { run, ...rest } = await (driver === "command"
    ? playCommand(staging, scripts)
    : playAgent(agent, staging)
  ).finally(() => clearTimeout(timer));
  const played = { ...rest, run: { ...run, steps: withInnerSteps(run.steps, baseline.steps) } };
  if (!signal.aborted) return played;
  // With no steps to differ, being cut short can only be an error.
  const error = deadline.signal.aborted
    ? `The case did not end within ${seconds} s.`
    : "The replay was cancelled.";
  return {
    ...played,
    run: { ...played.run, steps: modeOf(options) === "recorded" ? [] : played.run.steps },
    error,
  };
}

export async function judgeTrial(prepared: Prepared, played: Played): Promise<Trial> {
  const { golden, driver, baseline, options } = prepared;
  const { expect = {}, ignoreArguments = {}, knownFailure = false } = golden;
  const mode = modeOf(options);
  const detectors = [...played.detectors, ...(options.detectors ?? [])];
  const detecting = { settings: options.settings ?? golden.set.settings, detectors };
  const everyExpect = [expect, ...(golden.turns ?? []).map((turn) => turn.expect ?? {})];
  for (const expected of everyExpect) {
    checkFindingNames(
      expected,
      detectors.map(({ kind }) => kind),
      golden.path,
    );
    checkToolNames(expected, baseline, prepared.agent?.config.tools ?? [], golden.path);
  }

  const run = { ...played.run, steps: comparable(played.run.steps) };
  const diagnosis = detect(run, detecting);
  const broken = diagnosis.cannotTell.find((check) => check.broken);
  if (broken) throw new UserError(`${broken.kind}: ${broken.reason}`);
  const findings = standing(diagnosis.findings);
  const needsBaseline = knownFailure || everyExpect.some(({ findings: named }) => typeof named === "object");
  const recordedFindings = needsBaseline
    ? standing(detect(baseline, { ...detecting, detectors: options.detectors }).findings)
    : [];
  const failures = checkCase(golden, { run, findings, recordedFindings, ignoreArguments });
  // A recorded answer never changes, so only a new one is put to the judge.
  if (mode !== "recorded" && mode !== "stepwise" && !played.error)
    failures.push(...(await checkRubrics(golden, run, prepared.judge, options)));

  // What a program's real tools returned goes into reports and CI's logs.
  const shown = driver === "command" ? withoutSecrets : <Value>(value: Value): Value => value;
  const steps = shown(run.steps);
  const changes = new PromptChanges(golden, driver, played.masks);
  const ruling = RULINGS[mode]({
    driver,
    knownFailure,
    baseline,
    change: mode === "recorded" || mode === "stepwise" ? changes.inPlay(baseline, steps, played) : null,
    played,
    steps,
    failures,
    findings,
    recordedFindings,
  });
  const [departure] = played.departures;
  return {
    ...measureSummary(summarize(run, diagnosis)),
    ...(mode === "recorded" && { durationMs: null }),
    ...ruling,
    problems: ruling.problems.map(({ message, step, diff }) =>
      shown({ message, step, ...(diff && { diff }) }),
    ),
    unchecked: {
      toolsNotRun: played.toolsNotRun ?? [],
      masked: shown(played.masks.masked),
      lacking: mode === "recorded" ? changes.lacking(baseline) : [],
    },
    traceId: run.id,
    findings: shown(diagnosis.findings),
    steps: withoutPrompts(departure ? [...steps.slice(0, departure.index), departure.instead] : steps),
  };
}

function withoutSecrets<Value>(value: Value): Value {
  return createRedactor().json(value as Json) as Value;
}

function standing(findings: Finding[]): Finding[] {
  return findings.filter(({ recovered }) => !recovered);
}

export function withoutPrompts(steps: readonly Step[]): Step[] {
  return steps.map((step) => (step.type === "model" ? { ...step, system: null, tools: null } : step));
}
