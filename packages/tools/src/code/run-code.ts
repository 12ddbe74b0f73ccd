import { type Tool, tool } from "@spanreel/runtime";
import { z } from "zod";
import { type CodeOptions, createSandbox } from "./sandbox.ts";

/** `run_code`: JavaScript in QuickJS. */
export function runCode(options: CodeOptions = {}): Tool {
  const sandbox = createSandbox(options);
  return tool({
    name: "run_code",
    description: `Run JavaScript, and get what it logs and the value that it ends with or returns. ${sandbox.guide}`,
    effect: sandbox.effect,
    role: "code",
    parameters: z.object({ code: z.string().describe("JavaScript, not TypeScript") }),
    execute: ({ code }, context) => sandbox.run(code, null, context),
  });
}
