import { type CannotTell, type Diagnosis, type Finding, groupBy, messageOf, type Run } from "@spanreel/trace";
import type { Settings } from "./agent-settings.ts";
import { activitiesOf } from "./facts/activity.ts";
import type { Answered, Consult, Question } from "./facts/fact.ts";
import { type Facts, factsOf } from "./facts/facts.ts";
import { arrange, settingsOf, toFinding } from "./findings.ts";
import { outcomeOfRun } from "./outcome.ts";
import { withRemarks } from "./remarks.ts";
import { type Detector, type Report, type Rule, toRule } from "./rule.ts";
import { RULES } from "./rules/rules.ts";

/** Raised whenever a change to the rules can change their findings, so that stored ones are redone. */
export const DETECTORS_VERSION = 5;

export interface DetectOptions {
  settings?: Settings;
  /** Run beside the built-in rules. */
  detectors?: readonly Detector[];
  /** How many model calls this agent's runs usually take. */
  usualModelCalls?: number;
  /** What a model said to the run's `openQuestions`. The same answers always give the same findings. */
  answers?: readonly Answered[];
}

export function detect(run: Run, options: DetectOptions = {}): Diagnosis {
  const answers = new Map(options.answers?.map(({ type, step, answer }) => [`${type} ${step}`, answer]));
  return diagnosisOf(run, options, ({ type, step }) => answers.get(`${type} ${step}`));
}

/** The facts that the rules needed and the words left unknown, earliest first. */
export function openQuestions(run: Run, options: DetectOptions = {}): Question[] {
  const questions = new Map<string, Question>();
  diagnosisOf(run, options, (question) => void questions.set(`${question.type} ${question.step}`, question));
  return [...questions.values()].sort((a, b) => a.step - b.step);
}

function diagnosisOf(run: Run, options: DetectOptions, consult: Consult): Diagnosis {
  const own = options.detectors?.map(toRule) ?? [];
  const activities = activitiesOf(run, (agent) => settingsOf(run, options.settings, agent), consult);
  const findings: Finding[] = [];
  const cannotTell = new Map<string, CannotTell>();

  function apply(rules: readonly Rule[], facts: Facts): Finding[] {
    const found: Finding[] = [];
    for (const rule of rules) {
      if (facts.settings.mutes(rule)) continue;
      for (const report of reportsOf(rule, facts)) {
        if ("cannotTell" in report) noteCannotTell(rule, report.cannotTell, report.broken);
        else if (!facts.settings.mutes(rule, report.tool)) found.push(toFinding(run, rule, report));
      }
    }
    return found;
  }

  function noteCannotTell({ mode, kind }: Rule, reason: string, broken?: true): void {
    if (!cannotTell.get(kind)?.broken)
      cannotTell.set(kind, { mode, kind, reason, ...(broken && { broken }) });
  }

  for (const facts of activities.map(factsOf)) {
    for (const group of RULES) {
      const found = apply(group, facts);
      if (found.length === 0) continue;
      // A rule in shadow must not speak in place of one that flags.
      for (const list of groupBy(found, (one) => facts.settings.shadows(one, one.tool)).values())
        findings.push(...onePerCause(list));
    }
    findings.push(...apply(own, facts));
  }

  const [main] = activities;
  const checked = new Set([...own, ...findings].map(({ kind }) => kind));
  findings.push(
    ...run.reportedFindings.filter((one) => !checked.has(one.kind) && !main.settings.mutes(one, one.tool)),
  );
  const remarked = findings.map((finding) => withRemarks(finding, run, options.usualModelCalls));
  const outcome = outcomeOfRun(main);
  const arranged = arrange(run, remarked, options.settings);
  return Object.assign(arranged, { cannotTell: [...cannotTell.values()] }, outcome && { outcome });
}

/** A second loop on one tool is a new one, which a live agent must see in order to stop it. */
const MAX_LOOPS = 10;

/** Drops a finding whose evidence ends where another's stands, or that repeats its kind and tool. */
function onePerCause(found: Finding[]): Finding[] {
  if (found.length < 2) return found;
  const explained = new Set<number>();
  const causes = new Map<string, number>();
  const standingFirst = [...found].sort((a, b) => Number(a.recovered) - Number(b.recovered));
  return standingFirst.filter(({ mode, kind, tool, steps }) => {
    const cause = `${kind} ${tool}`;
    const shared = steps.filter((step) => explained.has(step)).length;
    const earlier = causes.get(cause) ?? 0;
    if (
      earlier >= (mode === "loop" ? MAX_LOOPS : 1) ||
      explained.has(steps.at(-1) ?? -1) ||
      shared * 2 > steps.length
    )
      return false;
    causes.set(cause, earlier + 1);
    for (const step of steps) explained.add(step);
    return true;
  });
}

/** A rule that throws must not take the agent or the other findings with it. */
function reportsOf(rule: Rule, facts: Facts): (Report & { broken?: true })[] {
  try {
    return [...rule.check(facts)];
  } catch (error) {
    return [{ cannotTell: `The detector threw an error: ${messageOf(error)}`, broken: true }];
  }
}
