import { listen } from "@spanreel/models/serving/loopback";
import { addCase, openSet } from "@spanreel/replay/golden/add-case";
import { defineAgent, flush, scriptedModel, tool } from "spanreel";
import { project, spanreel } from "../e2e/testing/product.ts";
import { medianOf, msOf, report } from "./measure.ts";

const AGENT = `import { defineAgent, tool } from "spanreel";
const read = tool({ name: "read_log", description: "Reads.", effect: "read", parameters: { properties: { n: { type: "number", description: "n" } } }, execute: ({ n }) => "line " + n });
export default defineAgent({ name: "bench", telemetry: false, tools: [read] });`;

const read = tool({
  name: "read_log",
  description: "Reads.",
  effect: "read",
  parameters: { properties: { n: { type: "number", description: "n" } } },
  execute: ({ n }) => `line ${n} `.repeat(40),
});
const modelFor = (calls: number) =>
  scriptedModel((_, n) => ({
    ...(n < calls ? { calls: [{ tool: "read_log", args: { n } }] } : { text: "I read them." }),
    usage: null,
  }));

export async function runtime() {
  const sink = await listen(
    async (request, response) => void request.resume().on("end", () => response.end("{}")),
  );
  const agent = defineAgent({
    name: "bench",
    tools: [read],
    limits: { iterations: 51 },
    telemetry: { url: sink.url },
  });
  const run = () => agent.run("Read the logs", { model: modelFor(50) });
  const perStep = (work) => medianOf(21, async () => (await msOf(work).finally(flush)) / 50);
  await perStep(run);
  report("Runtime, for each of 50 model-and-tool rounds", await perStep(run), "ms");
  report("  with the export of its spans", await perStep(() => run().then(flush)), "ms");
  await sink.close();
}

export async function replaying() {
  using user = project({ "agent.ts": AGENT });
  const set = await openSet(user.path("set"), "../agent.ts");
  const agent = defineAgent({ name: "bench", tools: [read], telemetry: false });
  for (let n = 0; n < 200; n++)
    await addCase(set, (await agent.run(`Read log ${n}`, { model: modelFor(2) })).run);
  async function replay() {
    const { code, output } = await spanreel(["replay", set.folder]);
    if (code !== 0) throw new Error(output);
  }
  report(
    "spanreel replay of 200 cases, start-up included",
    (await medianOf(5, () => msOf(replay))) / 1000,
    "s",
  );
}
