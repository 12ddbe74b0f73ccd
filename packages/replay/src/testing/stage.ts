import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Script, scriptedModel } from "@spanreel/models";
import { type AgentConfig, defineAgent, tool } from "@spanreel/runtime";
import { onTestFinished } from "vitest";
import { addCase, openSet } from "../golden/add-case.ts";
import { replay } from "../replay.ts";

export const call = (name: string, args = {}) => ({ tool: name, args });

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "spanreel-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Records a script as the one case of a new set. `change` then edits the agent that the set replays. */
export async function stage(
  script: Script,
  { config = {}, caseOptions = {}, withAgent = true, task = "Read the notes and save a copy" } = {},
) {
  const ran: string[] = [];
  const make = (name: string, effect: "read" | "write", answer) =>
    tool({
      name,
      description: `Does ${name}.`,
      effect,
      parameters: { additionalProperties: true },
      execute: (args) => ran.push(name) && answer(args),
    });
  let counter = 0;
  const tools = [
    make("read", "read", ({ path }) => `text of ${path}`),
    make("next", "read", () => "ABC"[counter++]),
    make("save", "write", () => "saved"),
  ];
  const base: AgentConfig = { name: "a", system: "Be brief.", telemetry: false, tools, ...config };
  const { run } = await defineAgent(base).run(task, { model: scriptedModel(script) });
  ran.length = 0;

  const folder = tempFolder();
  const slot = { config: base };
  Reflect.set(globalThis, folder, slot);
  writeFileSync(
    join(folder, "agent.cjs"),
    `exports.agent = { run() {}, get config() { return globalThis[${JSON.stringify(folder)}].config; } };`,
  );
  const { path } = await addCase(await openSet(folder, withAgent ? "agent.cjs#agent" : undefined), run, {
    name: "case",
    ...caseOptions,
  });
  return {
    folder,
    path,
    ran,
    run,
    tools,
    change: (changes: Partial<AgentConfig>) => Object.assign(slot, { config: { ...base, ...changes } }),
    write: (yaml: string) => writeFileSync(path, `version: 1\ntask: ${task}\n${yaml}\n`),
    read: (name = "case.yaml") => readFileSync(join(folder, name), "utf8"),
    replay: async (options = {}) => (await replay(folder, options))[0],
    live: async (replies: Script, options = {}) =>
      (await replay(folder, { model: scriptedModel(replies), ...options }))[0],
  };
}
