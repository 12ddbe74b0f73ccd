import { type Tool, tool } from "@spanreel/runtime";
import { z } from "zod";
import { type CodeOptions, createSandbox } from "./sandbox.ts";

/** `run_code`: runs the model's JavaScript or Python in a sandbox. */
export function runCode(options: CodeOptions = {}): Tool {
  const sandbox = createSandbox(options);
  const { name, outputVerb, codeHint } = sandbox.language;
  return tool({
    name: "run_code",
    description: `Run ${name}, and get what it ${outputVerb} and the value that it ends with or returns. ${sandbox.guide}`,
    effect: sandbox.effect,
    role: "code",
    parameters: z.object({ code: z.string().describe(codeHint) }),
    execute: ({ code }, context) => sandbox.run(code, null, context),
  });
}
