import { type AgentConfig, defineAgent, type Model, type RunOptions, type RunResult } from "@spanreel/sdk";

/** Runs an agent as if it had been started some time ago. */
export type Play = (
  config: AgentConfig,
  task: string,
  options: Omit<RunOptions, "model"> & { model: Model },
  daysAgo: number,
) => Promise<RunResult>;

/** Runs it now, and sends nothing. */
export const playQuietly: Play = (config, task, options) =>
  defineAgent({ ...config, telemetry: false }).run(task, options);

/** Made up, like the token counts, so that the demo has costs and context fill to show. */
export const PRICES = {
  scripted: { input: 3, output: 15, contextWindow: 32_000 },
  "scripted-large": { input: 5, output: 25, contextWindow: 32_000 },
  "scripted-judge": { input: 1, output: 5 },
};
