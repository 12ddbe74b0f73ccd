import json

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))  # HTTP, not gRPC
tracer = provider.get_tracer("app")

with tracer.start_as_current_span("request", attributes={"user.id": "user-42"}):
    # An instrumentation, given tracer_provider=provider, writes this span for you.
    with tracer.start_as_current_span("chat") as span:
        span.set_attributes({
            "gen_ai.operation.name": "chat",
            "gen_ai.input.messages": json.dumps([{"role": "user", "content": "Hello"}]),
            "gen_ai.output.messages": json.dumps([{"role": "assistant", "content": "Hi."}]),
        })

provider.shutdown()  # Sends what is left. In a serverless function, call force_flush().
