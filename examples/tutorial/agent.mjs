// A shop's support agent on the Vercel AI SDK. It knows nothing of Spanreel, and only exports OpenTelemetry.
import { readFileSync } from "node:fs";
import { anthropic } from "@ai-sdk/anthropic";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const sdk = new NodeSDK({ serviceName: "shop", metricReaders: [] });
sdk.start();

const refundOrder = tool({
  description: "Refund an order to the customer's card.",
  inputSchema: z.object({ order: z.string() }),
  execute() {
    console.log("(The refund tool is really running.)");
    throw new Error("The refund was declined: the card has expired.");
  },
});

const { text } = await generateText({
  model: anthropic("claude-haiku-4-5"),
  system: readFileSync("prompt.txt", "utf8"),
  prompt: process.env.SPANREEL_TASK,
  tools: { refund_order: refundOrder },
  stopWhen: stepCountIs(5),
  experimental_telemetry: { isEnabled: true, functionId: "shop" },
});
console.log(text);
await sdk.shutdown();
