import type { TelemetryConfig } from "../config.ts";

export const DEFAULT_URL = "http://127.0.0.1:4318";

/** The server to send to, and the headers that it needs. Null in a program that is being replayed, which is not production. */
export function destinationOf(
  config: TelemetryConfig,
): { url: string; headers: Record<string, string> } | null {
  const { env } = process;
  if (env.SPANREEL_REPLAY_URL) return null;
  const {
    url = env.SPANREEL_URL || DEFAULT_URL,
    apiKey = env.SPANREEL_API_KEY,
    project = env.SPANREEL_PROJECT,
  } = config;
  const headers = {
    ...(apiKey && { authorization: `Bearer ${apiKey.trim()}` }),
    ...(project && { "x-spanreel-project": project }),
  };
  return { url, headers };
}
