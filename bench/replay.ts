import { writeFileSync } from "node:fs";
import { addCase, openSet } from "@spanreel/replay/golden/add-case";
import { defineAgent } from "spanreel";
import { exec, project, spanreel } from "../e2e/testing/product.ts";
import { provider } from "../e2e/testing/provider.ts";
import { medianOf, msOf, report } from "./measure.ts";
import { modelFor, read } from "./offline.ts";

const AGENT = `import { defineAgent, tool } from "spanreel";
const read = tool({ name: "read_log", description: "Reads.", effect: "read", parameters: { properties: { n: { type: "number", description: "n" } } }, execute: ({ n }) => "line " + n });
export default defineAgent({ name: "bench", telemetry: false, tools: [read] });`;

const PROGRAM = `const messages = [{ role: "system", content: "It is " + new Date().toISOString() }, { role: "user", content: process.env.SPANREEL_TASK }];
const tools = [{ type: "function", function: { name: "read_log", parameters: { type: "object" } } }];
for (;;) {
  const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY, "content-type": "application/json" },
    body: JSON.stringify({ model: "gpt-5-mini", messages, tools }),
  });
  const [{ message }] = (await response.json()).choices;
  if (!message.tool_calls) break;
  messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "line ".repeat(40) });
}`;

const PROGRAM_CASES = 40;

async function succeed(running: ReturnType<typeof exec>) {
  const { code, output } = await running;
  if (code !== 0) throw new Error(output);
}

export async function replaying() {
  using user = project({ "agent.ts": AGENT });
  const agent = defineAgent({ name: "bench", tools: [read], telemetry: false });
  for (const [name, module] of [
    ["on the built-in loop", undefined],
    ["on a TypeScript agent", "../agent.ts"],
  ]) {
    const set = await openSet(user.path(name), module);
    for (let n = 0; n < 200; n++)
      await addCase(set, (await agent.run(`Read log ${n}`, { model: modelFor(2) })).run);
    const ms = await medianOf(7, () => msOf(() => succeed(spanreel(["replay", set.folder]))));
    report(`Replay of 200 cases ${name}, with start-up`, ms / 1000, "s");
  }
}

/** Every call is passed on, so that the program does the same work with the gate as without. */
export async function gate() {
  await using api = await provider(({ results }) =>
    results.length < 2 ? [{ name: "read_log", args: { n: results.length } }] : "I read them.",
  );
  using user = project({
    "main.mjs": PROGRAM,
    "set.yaml": "version: 1\ncommand: [node, main.mjs]\nliveTools: [read_log]",
  });
  const options = { cwd: user.folder, env: { ...api.env, SPANREEL_TASK: "Read log 0" } };
  const tasks = Array.from({ length: PROGRAM_CASES }, (_, n) => `Read log ${n}`);
  writeFileSync(user.path("tasks.csv"), ["task", ...tasks].join("\n"));
  await succeed(spanreel(["golden", "add", "tasks.csv", "--set", "."], options));
  await succeed(spanreel(["record", "--set", "."], options));

  const added = await medianOf(5, async () => {
    const alone = await msOf(async () => {
      for (const _ of tasks) await succeed(exec("node", ["main.mjs"], options));
    });
    return (await msOf(() => succeed(spanreel(["replay", ".", "--concurrency", "1"], options)))) - alone;
  });
  report("What the gate adds to a program's case, with start-up", added / PROGRAM_CASES, "ms");
}
