import { type Tool, tool } from "@spanreel/runtime";
import type { Json } from "@spanreel/trace";
import { z } from "zod";
import { type CodeOptions, createSandbox } from "./sandbox.ts";

/** `create_tool`: saves code as a tool, which runs as `run_code` does and lasts until the conversation ends. */
export function createTool(options: CodeOptions = {}): Tool {
  const sandbox = createSandbox(options);
  return tool({
    name: "create_tool",
    description: `Save working ${sandbox.language.name} as a new tool for the rest of this conversation. ${sandbox.guide}`,
    role: "code",
    parameters: z.object({
      name: z
        .string()
        .regex(/^[a-zA-Z][\w-]{0,63}$/)
        .describe("A name that no tool has"),
      description: z.string().min(1).describe("What the tool does"),
      parameters: z.record(z.string(), z.string()).describe("Each argument's name, and what it is"),
      code: z
        .string()
        .describe("The body of a function that finds its arguments in `args` and returns the result"),
    }),
    async execute({ name, description, parameters, code }, context) {
      await sandbox.parse(code, context);
      // The model writes no schema itself: its patterns would run outside the isolate.
      const properties = Object.entries(parameters).map(([key, description]) => [key, { description }]);
      context.addTool(
        tool({
          name,
          description,
          effect: sandbox.effect,
          parameters: {
            type: "object",
            properties: Object.fromEntries(properties),
            required: Object.keys(parameters),
          },
          execute: (args, context) => sandbox.run(code, args as Json, context),
        }),
      );
      return `The tool ${name} is ready.`;
    },
  });
}
