import { groupBy } from "@spanreel/trace";
import type { Activity, Call } from "../activity.ts";
import type { Report } from "../detector.ts";
import { targetsOf } from "../infer/values.ts";
import { findInAny } from "../language/languages.ts";
import { clip, listOf } from "../wording.ts";
import { isGivenLookup } from "./given.ts";
import { pollingBudgetOf } from "./polling.ts";

export function* noProgress(activity: Activity): Iterable<Report> {
  const { calls, settings, run } = activity;
  const threshold = settings.threshold("idleIterations");
  if (calls.length < threshold / 2) return;

  for (const iterations of idleStretches(activity)) {
    const idle = iterations.flat();
    const hitLimit = run.stopReason === "limit" && idle.at(-1) === calls.at(-1);
    if (iterations.length < (hitLimit ? threshold / 2 : threshold)) continue;
    if (idle.some((call) => iterations.length <= (pollingBudgetOf(call, activity) ?? 0) * 2)) continue;
    const tools = [...new Set(idle.map(({ name }) => clip(name)))];
    yield {
      message: `${iterations.length} iterations in a row, calling ${listOf(tools)}, brought no new result${hitLimit ? ", until the run hit its limit" : ""}.`,
      steps: idle.map(({ index }) => index),
      tool: tools.length === 1 ? idle[0]?.name : null,
      confidence: "medium",
      fix: "Tell the model what to do when what it seeks is not there, and give it a way to give up.",
    };
  }
}

function* idleStretches({ calls, run }: Activity): Iterable<Call[][]> {
  const seen = new Set<string>();
  const isNew = (sign: string): boolean => !seen.has(sign) && Boolean(seen.add(sign));
  let stretch: Call[][] = [];
  for (const iteration of groupBy(calls, ({ askedAt, index }) => (askedAt < 0 ? index : askedAt)).values()) {
    const progressed =
      iteration
        .flatMap((call) => (isGivenLookup(call, run) ? [call.key] : signsOfProgress(call)))
        .filter(isNew).length > 0;
    if (progressed || iteration[0].turnAt !== stretch[0]?.[0]?.turnAt) {
      if (stretch.length > 0) yield stretch;
      stretch = [];
    }
    if (!progressed) stretch.push(iteration);
  }
  if (stretch.length > 0) yield stretch;
}

/** Each counts as progress the first time that it is seen. */
function signsOfProgress({ step, key, gist, failed, doing, name, index }: Call): string[] {
  if (failed || step.type !== "tool") return [];
  const declared = [...(step.items ?? []), ...(step.progress ? [step.progress] : [])];
  if (doing === "note") return declared;
  if (gist === null) return [step.arguments === null ? String(index) : key];
  if (doing !== "read") return [...declared, gist, key];
  // It often repeats the query, which makes it no news.
  const isEmpty = !gist.includes("\n") && findInAny("nothingFound", gist.slice(0, 40))?.index === 0;
  return [
    ...declared,
    isEmpty ? "" : gist,
    ...targetsOf(step.arguments).map((target) => `${name} ${target}`),
  ];
}
