import { anthropic } from "@ai-sdk/anthropic";
import { generateText } from "ai";
import { sdk } from "./otel.mjs";

await generateText({
  model: anthropic("claude-haiku-4-5"),
  prompt: "Hello",
  experimental_telemetry: { isEnabled: true, functionId: "greeter", metadata: { userId: "user-42" } },
});
await sdk.shutdown();
