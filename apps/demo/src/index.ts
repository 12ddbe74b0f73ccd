import { type RunResult, scriptedModel } from "@spanreel/sdk";
import { type Play, PRICES, playQuietly } from "./play.ts";
import { defences } from "./scenarios/defences.ts";
import { healthy } from "./scenarios/healthy.ts";
import { incidents } from "./scenarios/incidents.ts";
import type { Scenario } from "./scenarios/scenario.ts";
import { resetWorkspace, writeLogs } from "./workspace.ts";

/** By the golden set that they make. */
export const SCENARIOS = { healthy, defences, incidents };

/** How many days ago each set's first and last scenarios took place. The incidents came before the defences. */
const DAYS: Record<string, [number, number]> = {
  healthy: [6, 0.1],
  defences: [2.5, 0.2],
  incidents: [6.5, 3],
};
const USERS = ["user-17", "user-42", "user-58"];

export interface DemoRun {
  set: string;
  scenario: Scenario;
  result: RunResult;
}

/** Runs every scenario on the real runtime. Only the model is scripted. */
export async function runScenarios(play: Play = playQuietly): Promise<DemoRun[]> {
  writeLogs();
  const runs: DemoRun[] = [];
  for (const [set, scenarios] of Object.entries(SCENARIOS)) {
    const [first = 0, last = 0] = DAYS[set] ?? [];
    for (const [at, scenario] of scenarios.entries()) {
      resetWorkspace();
      const model = scriptedModel(scenario.script);
      const options = {
        demo: true,
        userId: USERS[runs.length % USERS.length],
        metadata: { scenario: scenario.name },
        ...scenario.options,
        model,
      };
      const daysAgo = first + ((last - first) * at) / scenarios.length;
      const result = await play(
        { ...scenario.agent.config, prices: PRICES },
        scenario.task,
        options,
        daysAgo,
      );
      model.assertDone();
      runs.push({ set, scenario, result });
    }
  }
  return runs;
}
