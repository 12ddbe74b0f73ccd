import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { NodeSDK } from "@opentelemetry/sdk-node";

// The exporter's default address is Spanreel's. OTEL_EXPORTER_OTLP_ENDPOINT names another.
export const sdk = new NodeSDK({
  serviceName: "my-agent",
  traceExporter: new OTLPTraceExporter(),
  metricReaders: [],
});
sdk.start();
