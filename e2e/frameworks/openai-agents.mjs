// @openai/agents on the Responses API, with a handoff, traced by OpenInference.
import { OpenAIAgentsInstrumentation } from "@arizeai/openinference-instrumentation-openai-agents";
import * as agents from "@openai/agents";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { getOrder, getPolicy, issueRefund, preamble } from "./shop.mjs";

const sdk = new NodeSDK({ serviceName: "shop" });
sdk.start();
new OpenAIAgentsInstrumentation().manuallyInstrument(agents);

const toTool = ({ name, description, schema, run }) =>
  agents.tool({ name, description, parameters: schema, execute: run });

const billing = new agents.Agent({
  name: "Billing",
  model: "gpt-5-mini",
  instructions: () => `You make refunds. Be brief. ${preamble()}`,
  tools: [issueRefund].map(toTool),
});
const triage = new agents.Agent({
  name: "Triage",
  model: "gpt-5-mini",
  instructions: () => `You look into complaints, and leave money to Billing. ${preamble()}`,
  tools: [getOrder, getPolicy].map(toTool),
  handoffs: [billing],
});

console.log((await agents.run(triage, process.env.SPANREEL_TASK)).finalOutput);
await sdk.shutdown();
