import { type CannotTell, type Diagnosis, type Finding, messageOf, type Run } from "@spanreel/trace";
import { activitiesOf } from "./activity.ts";
import { CHECKS } from "./checks.ts";
import type { Detector, Report } from "./detector.ts";
import { type Named, settingsOf, toFinding } from "./findings.ts";
import { KINDS } from "./kinds.ts";
import { withRemarks } from "./sandbagging/remarks.ts";
import type { AgentSettings, Settings } from "./settings.ts";

/** Raised whenever a change to the detectors can change their findings, so that stored ones are redone. */
export const DETECTORS_VERSION = 2;

export interface DetectOptions {
  settings?: Settings;
  /** Run beside the built-in ones. */
  detectors?: readonly Detector[];
  /** How many model calls this agent's runs usually take. */
  usualModelCalls?: number;
}

export function detect(run: Run, options: DetectOptions = {}): Diagnosis {
  const findings: Finding[] = [];
  const cannotTell = new Map<string, CannotTell>();

  function collect(check: Named, reports: Iterable<Report>, settings: AgentSettings): Finding[] {
    const found: Finding[] = [];
    for (const report of settings.mutes(check) ? [] : reports) {
      if ("cannotTell" in report) cannotTell.set(check.kind, toCannotTell(check, report));
      else if (!settings.mutes(check, report.tool)) found.push(toFinding(run, check, report));
    }
    return found;
  }

  for (const activity of activitiesOf(run, (agent) => settingsOf(run, options.settings, agent))) {
    for (const group of CHECKS) {
      const found = group.flatMap(([kind, check]) =>
        collect({ mode: KINDS[kind].mode, kind }, check(activity), activity.settings),
      );
      findings.push(...onePerCause(found));
    }
  }

  const settings = settingsOf(run, options.settings);
  const { detectors = [] } = options;
  for (const detector of detectors) findings.push(...collect(detector, reportsOf(detector, run), settings));
  const found = new Set([...detectors, ...findings].map(({ kind }) => kind));
  const isNew = (finding: Finding): boolean =>
    !found.has(finding.kind) && !settings.mutes(finding, finding.tool);
  findings.push(...run.reportedFindings.filter(isNew));

  return {
    findings: findings
      .map((finding) => withRemarks(finding, run, options.usualModelCalls))
      .sort((a, b) => (a.steps[0] ?? 0) - (b.steps[0] ?? 0)),
    cannotTell: [...cannotTell.values()],
  };
}

function toCannotTell({ mode, kind }: Named, report: { cannotTell: string; broken?: true }): CannotTell {
  return { mode, kind, reason: report.cannotTell, ...(report.broken && { broken: true }) };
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
    const known = causes.get(cause) ?? 0;
    if (
      known >= (mode === "loop" ? MAX_LOOPS : 1) ||
      explained.has(steps.at(-1) ?? -1) ||
      shared * 2 > steps.length
    )
      return false;
    causes.set(cause, known + 1);
    for (const step of steps) explained.add(step);
    return true;
  });
}

/** A user's detector that throws must not take the agent or the other findings with it. */
function reportsOf(detector: Detector, run: Run): (Report & { broken?: true })[] {
  try {
    return [...detector.detect(run)];
  } catch (error) {
    return [{ cannotTell: `The detector threw an error: ${messageOf(error)}`, broken: true }];
  }
}
