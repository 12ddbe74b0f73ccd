import { type FailMode, type Finding, type Run, type Step, totalsOf } from "@spanreel/trace";
import type { Observation } from "./detector.ts";
import { memoByObject } from "./memo.ts";
import { AgentSettings, type Settings, settingsSchema } from "./settings.ts";

export interface Named {
  mode: FailMode;
  kind: string;
}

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

export function toFinding(run: Run, { mode, kind }: Named, seen: Observation): Finding {
  const steps = [...new Set(seen.steps)].filter((index) => run.steps[index]).sort((a, b) => a - b);
  const { usage, costUsd } = totalsOf(modelCallsBehind(run, seen.wasted ?? steps));
  return {
    mode,
    kind,
    message: seen.message,
    fix: seen.fix ?? "",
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
