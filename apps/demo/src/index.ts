import { type AgentConfig, defineAgent, type RunResult, scriptedModel } from "@spanreel/sdk";
import { defences } from "./scenarios/defences.ts";
import { healthy } from "./scenarios/healthy.ts";
import { incidents } from "./scenarios/incidents.ts";
import type { Scenario } from "./scenarios/scenario.ts";
import { resetWorkspace, writeLogs } from "./workspace.ts";

/** By the golden set that they make. */
export const SCENARIOS = { healthy, defences, incidents };

/** Made up, like the token counts, so that the demo has costs and context fill to show. */
const PRICES = {
  scripted: { input: 3, output: 15, contextWindow: 32_000 },
  "scripted-judge": { input: 1, output: 5 },
};
const USERS = ["user-17", "user-42", "user-58"];

export interface DemoRun {
  set: string;
  scenario: Scenario;
  result: RunResult;
}

/** Runs every scenario on the real runtime. Only the model is scripted. */
export async function runDemo(telemetry: AgentConfig["telemetry"]): Promise<DemoRun[]> {
  writeLogs();
  const runs: DemoRun[] = [];
  for (const [set, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      resetWorkspace();
      const model = scriptedModel(scenario.script);
      const options = {
        model,
        demo: true,
        userId: USERS[runs.length % USERS.length],
        metadata: { scenario: scenario.name },
      };
      const result = await defineAgent({ ...scenario.agent.config, telemetry, prices: PRICES }).run(
        scenario.task,
        { ...options, ...scenario.options },
      );
      model.assertDone();
      runs.push({ set, scenario, result });
    }
  }
  return runs;
}
