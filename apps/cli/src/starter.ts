import { existsSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { scriptedModel } from "@spanreel/models";
import { addCase, openSet } from "@spanreel/replay/golden/add-case";
import { loadAgent, memoryTracer, runAgent } from "@spanreel/runtime";
import { UserError } from "@spanreel/trace";
import { WORKFLOW_PATH, workflowWith } from "./workflow.ts";

const TASK = "Where is order A-1001?";
const SCRIPT = [
  { tool: "get_order", args: { id: "A-1001" } },
  "Order A-1001 is on its way, and should arrive on Friday.",
];

const agentSource = (
  packageName: string,
): string => `import { defineAgent, ToolError, tool } from "${packageName}";

const orders = new Map([["A-1001", { status: "shipped", arrives: "Friday" }]]);

const getOrder = tool<{ id: string }>({
  name: "get_order",
  description: "Look up an order.",
  effect: "read",
  parameters: {
    type: "object",
    properties: { id: { type: "string", description: "The order's id, such as A-1001" } },
    required: ["id"],
  },
  execute({ id }) {
    const order = orders.get(id);
    if (!order) throw new ToolError("not-found", \`There is no order \${id}.\`);
    return order;
  },
});

export default defineAgent({
  name: "support",
  model: "anthropic/claude-haiku-4-5",
  system: "You answer questions about orders. Look an order up before you speak of it.",
  tools: [getOrder],
});
`;

/** Overwrites nothing. The first case is recorded here and now, on a scripted model, so that it needs no key. */
export async function writeStarter(folder: string): Promise<void> {
  const packageName: string = JSON.parse(
    readFileSync(new URL("../package.json", import.meta.url), "utf8"),
  ).name;
  const [agent, workflow, set] = ["agent.ts", WORKFLOW_PATH, "golden-sets/support"].map((path) =>
    join(folder, path),
  ) as [string, string, string];
  const taken = [agent, workflow, set].find((path) => existsSync(path));
  if (taken) throw new UserError(`${taken} exists already, so nothing was written. Name an empty folder.`);

  await mkdir(dirname(workflow), { recursive: true });
  await writeFile(agent, agentSource(packageName));
  await writeFile(workflow, workflowWith([]));
  const { run } = await runAgent(
    (await loadAgent(agent)).config,
    TASK,
    { model: scriptedModel(SCRIPT) },
    { tracer: memoryTracer() },
  );
  const expect = { tools: { called: ["get_order"], writes: [] }, answer: { contains: "Friday" } };
  await addCase(await openSet(set, "../../agent.ts"), run, { name: "order-status", expect });

  console.log(`Wrote ${agent}, ${set} and ${workflow}.
The first case was recorded on a scripted model. Next:

  npx spanreel replay golden-sets
  ANTHROPIC_API_KEY=... npx spanreel run "${TASK}" --agent agent.ts`);
}
