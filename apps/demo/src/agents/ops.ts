import { type AgentConfig, defineAgent, judge, runCode, scriptedModel } from "@spanreel/sdk";
import { coderTools } from "./coder-tools.ts";
import { opsTools } from "./ops-tools.ts";

const base = {
  system: "You are the assistant of an operations team. Use the tools, and be brief.",
  tools: opsTools,
} satisfies Partial<AgentConfig>;

/** It only records what goes wrong, so each incident plays out as it would in production. */
export const unguarded = defineAgent({
  ...base,
  name: "ops-assistant",
  version: "1",
  guards: { "path-scope": "record" },
  healer: false,
  detection: { policy: "record" },
});

/** The same agent with the runtime's defaults: guards, the healer and live detection. */
export const guarded = defineAgent({ ...base, name: "ops-assistant", version: "2" });

export const planner = defineAgent({ ...base, name: "researcher", planner: true });

export const analyst = defineAgent({ ...base, name: "analyst", tools: [...opsTools, runCode()] });

export const coder = defineAgent({
  ...unguarded.config,
  name: "coder",
  system: "You look after the code of a small shop.",
  tools: coderTools,
});

const scriptedJudge = scriptedModel(
  ({ system }) =>
    JSON.stringify(
      system?.includes("stray")
        ? {
            reason: "It turned from the release notes to researching connection pools.",
            verdict: "strayed",
            step: 5,
          }
        : { reason: "The answer claims no action.", verdict: "supported", quote: null },
    ),
  { id: "scripted-judge" },
);

export const judged = defineAgent({ ...unguarded.config, judge: judge(scriptedJudge, { every: 10 }) });
