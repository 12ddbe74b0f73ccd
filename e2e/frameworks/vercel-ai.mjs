// The Vercel AI SDK, streaming from the Responses API, with its own OpenTelemetry integration.
import { openai } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { registerTelemetry, stepCountIs, streamText, tool } from "ai";
import { getOrder, getPolicy, issueRefund, preamble } from "./shop.mjs";

const sdk = new NodeSDK({ serviceName: "shop" });
sdk.start();
registerTelemetry(new OpenTelemetry());

const toTool = ({ name, description, schema, run }) => [
  name,
  tool({ description, inputSchema: schema, execute: run }),
];

const result = streamText({
  model: openai("gpt-5-mini"),
  instructions: `You handle complaints. Be brief. ${preamble()}`,
  prompt: process.env.SPANREEL_TASK,
  tools: Object.fromEntries([getOrder, getPolicy, issueRefund].map(toTool)),
  stopWhen: stepCountIs(8),
});
console.log(await result.text);
await sdk.shutdown();
