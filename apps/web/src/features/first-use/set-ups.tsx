"use client";

import { type ReactNode, useState } from "react";
import { Snippet } from "../../ui/copy.tsx";
import { Segmented } from "../../ui/segmented.tsx";

const SET_UPS: Record<string, (origin: string) => string> = {
  "Any OpenTelemetry SDK": (origin) => `export OTEL_EXPORTER_OTLP_ENDPOINT=${origin}
export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf
export OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY  # for JavaScript: true`,
  "Spanreel's runtime": (origin) => `import { defineAgent } from "spanreel";

const agent = defineAgent({
  name: "helper",
  model: "anthropic/claude-haiku-4-5",
  telemetry: { url: "${origin}" },
});
await agent.run("Say hello.");`,
  "The demo": (origin) => `npx spanreel demo --url ${origin}`,
};

export function SetUps({ origin }: { origin: string }): ReactNode {
  const [chosen, choose] = useState("Any OpenTelemetry SDK");
  return (
    <div className="flex flex-col items-start gap-2 px-3 pb-3">
      <Segmented
        label="Set-up"
        options={Object.keys(SET_UPS).map((name) => ({ value: name, label: name }))}
        value={chosen}
        onChange={choose}
      />
      <Snippet>{SET_UPS[chosen]?.(origin) ?? ""}</Snippet>
      <p className="text-muted">
        The Anthropic SDK, the Vercel AI SDK, OpenInference, OpenLLMetry and Google ADK are all understood. On
        a shared server, or for another project, send an ingest key too:{" "}
        <code className="code">OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20KEY</code>.
      </p>
    </div>
  );
}
