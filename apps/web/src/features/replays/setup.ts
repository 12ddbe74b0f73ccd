import type { ReplaySetup } from "@spanreel/replay/reports/upload";
import type { ReplayMode } from "@spanreel/replay/result";
import { formatCost } from "../../format/numbers.ts";

const MODES: Record<ReplayMode, string> = {
  recorded: "the recorded replies",
  live: "a live model throughout",
  stepwise: "stepwise",
  "from-step": "live from a step",
  traces: "nothing: traces were checked",
};

/** How a replay ran, as facts. Where its report does not say, the `mode` of one of its cases does. */
export function setupFacts(
  setup: ReplaySetup = {},
  mode?: ReplayMode,
): Record<string, string | number | undefined> {
  const { model, stepwise, fromStep, prompt, judge, trials, maxCost, liveTools } = setup;
  const played = mode ?? (stepwise ? "stepwise" : model ? "live" : "recorded");
  return {
    Played: fromStep ? `live from step ${fromStep}` : MODES[played],
    "Another prompt": prompt,
    Only: setup.case ?? setup.filter,
    Trials: trials,
    Judge: judge,
    "Live tools": liveTools?.join(", "),
    "Cost limit": maxCost === undefined ? undefined : formatCost(maxCost),
  };
}

/** What sets a replay apart from a plain one, for a list. */
export function setupNotes({ stepwise, fromStep, prompt, ...setup }: ReplaySetup = {}): string[] {
  const notes = [
    stepwise && "stepwise",
    fromStep && `from step ${fromStep}`,
    prompt && `with ${prompt}`,
    setup.case,
  ];
  return notes.flatMap((note) => note || []);
}
