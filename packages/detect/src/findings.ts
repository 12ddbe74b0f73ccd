import { type Diagnosis, type Finding, groupBy, type Run, type Step, totalsOf } from "@spanreel/trace";
import { AgentSettings, type Named, type Settings } from "./agent-settings.ts";
import { memoByObject } from "./memo.ts";
import type { Observation } from "./rule.ts";
import { settingsSchema } from "./settings.ts";

const declaredSettings = memoByObject((declared: object) => settingsSchema.safeParse(declared).data ?? {});

/** The settings that travelled with the run, and over them the given ones. */
export function settingsOf(run: Run, given: Settings | undefined, agent = run.agent): AgentSettings {
  const { settings } = run.declared;
  return new AgentSettings([settings ? declaredSettings(settings) : {}, given ?? {}], agent);
}

export function isMuted(
  run: Run,
  given: Settings | undefined,
  check: Named,
  tool: string | null = null,
): boolean {
  return settingsOf(run, given).mutes(check, tool);
}

export function toFinding(
  run: Run,
  { mode, kind, fix = "" }: Named & { fix?: string },
  seen: Observation,
): Finding {
  const steps = [...new Set(seen.steps)].filter((index) => run.steps[index]).sort((a, b) => a - b);
  const { usage, costUsd } = totalsOf(modelCallsBehind(run, seen.wasted ?? steps));
  return {
    mode,
    kind,
    message: seen.message,
    fix: seen.fix ?? fix,
    confidence: seen.confidence ?? "high",
    tool: seen.tool ?? null,
    steps,
    spanIds: [...new Set(steps.flatMap((index) => run.steps[index]?.spanId ?? []))],
    wastedTokens: usage && usage.inputTokens + usage.outputTokens,
    wastedCostUsd: costUsd,
    recovered: wasPutRight(run, steps.at(-1) ?? -1),
    ...(seen.evidence && { evidence: seen.evidence }),
  };
}

/**
 * Puts findings in order, sets aside those of rules in shadow, and keeps their waste within what the run spent:
 * two findings may rest on the same model calls.
 */
export function arrange(
  run: Run,
  found: readonly Finding[],
  given?: Settings,
): Pick<Diagnosis, "findings" | "shadowFindings"> {
  const isInShadow = (finding: Finding): boolean =>
    settingsOf(run, given, run.steps[finding.steps[0] ?? -1]?.subAgent?.name).shadows(finding, finding.tool);
  const lists = groupBy(
    found.toSorted((a, b) => (a.steps[0] ?? 0) - (b.steps[0] ?? 0)),
    isInShadow,
  );
  const shadowFindings = lists.get(true);
  return { findings: withinSpending(run, lists.get(false) ?? []), ...(shadowFindings && { shadowFindings }) };
}

function withinSpending(run: Run, findings: readonly Finding[]): Finding[] {
  const { usage, costUsd } = findings.length > 0 ? totalsOf(run.steps) : run;
  let [tokens, cost] = [usage ? usage.inputTokens + usage.outputTokens : Infinity, costUsd ?? Infinity];
  return findings.map((finding) => {
    const wastedTokens = finding.wastedTokens && Math.min(finding.wastedTokens, tokens);
    const wastedCostUsd = finding.wastedCostUsd && Math.min(finding.wastedCostUsd, cost);
    tokens -= wastedTokens ?? 0;
    cost -= wastedCostUsd ?? 0;
    const isWhole = wastedTokens === finding.wastedTokens && wastedCostUsd === finding.wastedCostUsd;
    return isWhole ? finding : { ...finding, wastedTokens, wastedCostUsd };
  });
}

/** For each step, itself if it is a model call, or else the one that led to it. */
function modelCallsBehind({ steps }: Run, indexes: readonly number[]): Step[] {
  const calls = new Set<Step>();
  const passed = new Set<number>();
  for (const index of indexes) {
    const agent = steps[index]?.subAgent?.spanId;
    for (let at = index; at >= 0 && !passed.has(at); at--) {
      const step = steps[at];
      if (!step || step.subAgent?.spanId !== agent) continue;
      passed.add(at);
      if (step.type === "model") calls.add(step);
      if (step.type === "model" || step.type === "user") break;
    }
  }
  return [...calls];
}

/** The evidence ends in an answer that was sent back, and the agent then gave another or gave up openly. */
function wasPutRight({ steps, stopReason }: Run, last: number): boolean {
  if (steps[last]?.type !== "model") return false;
  let at = last + 1;
  while (steps[at]?.type === "model" && steps[at]?.subAgent) at++;
  const next = steps[at];
  if (next?.type !== "intervention" || next.action !== "send-back") return false;
  const isAnswer = (step: Step): boolean =>
    step.type === "model" && !step.subAgent && step.calls.length === 0;
  return stopReason === "gave-up" || steps.findLastIndex(isAnswer) > at;
}
