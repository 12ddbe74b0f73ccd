import type { Agent, RunOptions, Script, ScriptedCall } from "@spanreel/sdk";

/** One example run: a scripted model driving an agent's real tools. */
export interface Scenario {
  name: string;
  agent: Agent;
  task: string;
  script: Script;
  options?: RunOptions;
}

export function call(tool: string, args: ScriptedCall["args"] = {}): ScriptedCall {
  return { tool, args };
}
