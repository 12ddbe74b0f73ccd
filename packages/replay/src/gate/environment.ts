const KEYS = /^(?:ANTHROPIC|OPENAI|AZURE_OPENAI|SPANREEL)_.*(?:KEY|TOKEN)$/;
const EXPORTER_SETTINGS = /^OTEL_EXPORTER_/;

/** The path of the gate that takes a program's telemetry, and drops it. */
export const TELEMETRY_PATH = "/telemetry";

/** The environment of a program whose model is the gate at `url`. It has no real key, and exports nothing. */
export function environmentFor(url: string): NodeJS.ProcessEnv {
  const { env } = process;
  const noProxy = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join();
  return {
    ...Object.fromEntries(
      Object.entries(env).filter(([name]) => !KEYS.test(name) && !EXPORTER_SETTINGS.test(name)),
    ),
    SPANREEL_REPLAY_URL: url,
    NO_PROXY: noProxy,
    no_proxy: noProxy,

    // The official clients read the first of each. LangChain and LiteLLM prefer the others.
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_URL: url,
    ANTHROPIC_API_BASE: url,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    ANTHROPIC_API_KEY: "not-a-real-key",
    OPENAI_API_KEY: "not-a-real-key",

    // A program may have its sampler or its endpoint written into its code, so there are three lines of defence.
    // The last is a mark by which a Spanreel server knows what to drop.
    OTEL_TRACES_SAMPLER: "always_off",
    OTEL_EXPORTER_OTLP_ENDPOINT: url + TELEMETRY_PATH,
    OTEL_RESOURCE_ATTRIBUTES: [env.OTEL_RESOURCE_ATTRIBUTES, "spanreel.under_replay=true"]
      .filter(Boolean)
      .join(),
    OTEL_METRICS_EXPORTER: "none",
    OTEL_LOGS_EXPORTER: "none",
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    LANGSMITH_TRACING: "false",
    LANGCHAIN_TRACING_V2: "false",
    LANGFUSE_TRACING_ENABLED: "false",
  };
}
