import { Anthropic } from "@anthropic-ai/sdk";
import { AnthropicInstrumentation } from "@arizeai/openinference-instrumentation-anthropic";
import { trace } from "@opentelemetry/api";
import { sdk } from "./otel.mjs";

new AnthropicInstrumentation().manuallyInstrument(Anthropic);
const client = new Anthropic({ openTelemetry: false });

await trace
  .getTracer("app")
  .startActiveSpan("request", { attributes: { "user.id": "user-42" } }, async (span) => {
    await client.messages.create({
      model: "claude-haiku-4-5",
      max_tokens: 500,
      messages: [{ role: "user", content: "Hello" }],
    });
    span.end();
  });
await sdk.shutdown();
