import { listen } from "@spanreel/models/serving/loopback";
import { defineAgent, flush, scriptedModel, tool } from "spanreel";
import { medianOf, msOf, report } from "./measure.ts";

export const read = tool({
  name: "read_log",
  description: "Reads.",
  effect: "read",
  parameters: { properties: { n: { type: "number", description: "n" } } },
  execute: ({ n }) => `line ${n} `.repeat(40),
});
export const modelFor = (calls: number) =>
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
