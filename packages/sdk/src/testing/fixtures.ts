import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import {
  type AgentConfig,
  defineAgent,
  type RunOptions,
  type Script,
  scriptedModel,
  tool,
} from "../index.ts";

export const call = (name: string, args = {}) => ({ tool: name, args });
export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

/** A folder that lasts for one test. */
export function folderWith(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "spanreel-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A tool that takes any arguments, and keeps those of each call. */
export function spy(name: string, execute: (args, context) => unknown = () => "ok", more = {}) {
  const calls = [];
  const spec = { name, description: name, parameters: { additionalProperties: true }, ...more };
  return Object.assign(
    tool({ ...spec, execute: (args, context) => calls.push(args) && execute(args, context) }),
    { calls },
  );
}

/** Runs a script to its end. `told` is everything that the model was told by its last call. */
export async function play(
  config: Partial<AgentConfig>,
  task: string,
  script: Script,
  options: RunOptions = {},
) {
  const model = scriptedModel(script);
  const result = await defineAgent({ name: "test", telemetry: false, model, ...config }).run(task, options);
  model.assertDone();
  const said = model.requests.at(-1)?.messages.filter(({ role }) => role !== "assistant") ?? [];
  const told = said.flatMap(({ parts }) => parts.map((part) => part.response ?? part.content)).join("\n");
  const stepsOf = (type: string) => result.run.steps.filter((step) => step.type === type);
  return { ...result, model, told, stepsOf, rules: stepsOf("guard").map((step) => step.rule) };
}
