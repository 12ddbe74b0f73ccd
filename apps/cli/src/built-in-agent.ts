import type { AgentConfig } from "@spanreel/runtime";
import { fileTools, runCode } from "@spanreel/tools";

/** The agent of `spanreel run`, which may not leave the folder `root`. */
export function builtInAgent(root: string): AgentConfig {
  return {
    name: "spanreel",
    system: "You work in a folder, with the tools that you are given. Look before you answer, and be brief.",
    tools: [...fileTools({ root }), runCode()],
  };
}
