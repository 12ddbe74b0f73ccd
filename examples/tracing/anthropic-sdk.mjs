import { Anthropic } from "@anthropic-ai/sdk";
import { trace } from "@opentelemetry/api";
import { sdk } from "./otel.mjs";

const client = new Anthropic({ openTelemetry: { traces: { contentMode: "content" } } });

// One span around the whole loop makes its calls one run.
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
await sdk.shutdown(); // Sends what is left.
