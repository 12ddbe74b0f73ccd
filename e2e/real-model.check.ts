// One short run on a real model, which becomes a case that replays: `npm run check:model`. It needs llama.cpp.
import assert from "node:assert/strict";
import getPort from "get-port";
import { serveLocalModel } from "../scripts/local-model/llama-server.ts";
import { project, spanreel } from "./testing/product.ts";

const AGENT = `import { defineAgent, tool } from "spanreel";
const getOrder = tool({
  name: "get_order",
  description: "Look up an order.",
  effect: "read",
  parameters: { properties: { id: { enum: ["A-1", "A-2"], description: "The order" } }, required: ["id"] },
  execute: ({ id }) => "Order " + id + " has shipped.",
});
export default defineAgent({ name: "shop", tools: [getOrder], giveUp: false, limits: { iterations: 2 } });`;

async function main() {
  await using local = await serveLocalModel("135M", await getPort({ host: "127.0.0.1" }));
  using user = project({ "agent.ts": AGENT, "set.yaml": "version: 1\nagent: agent.ts" });
  const model = `openai/${local.id}?actions=json&temperature=0&maxTokens=60`;
  const options = { cwd: user.folder, env: { OPENAI_BASE_URL: local.url } };
  const flags = ["--set", ".", "--name", "case", "--as-recorded", "--model", model];
  const recorded = await spanreel(["record", "Where is order A-2?", ...flags], options);
  assert.equal(recorded.code, 0, recorded.output);

  const { steps } = JSON.parse(user.read("case.recording.json"));
  const replies = steps.filter(({ type }) => type === "model");
  assert.ok(replies[0].usage.outputTokens > 0, "The model wrote nothing.");
  assert.ok(
    !steps.some(({ type }) => type === "guard"),
    "The model's JSON was not held to the tool's schema.",
  );
  const replayed = await spanreel(["replay", "."], { cwd: user.folder });
  assert.equal(replayed.code, 0, replayed.output);
  console.log(`${local.id} ran, and its case replays: ${steps.map(({ type }) => type).join(", ")}.`);
}

await main();
