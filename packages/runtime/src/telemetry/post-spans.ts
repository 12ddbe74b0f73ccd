import { setTimeout } from "node:timers/promises";
import pRetry, { AbortError } from "p-retry";

const TIMEOUT_MS = 5000;
const LONGEST_WAIT_S = 5;
const RETRYABLE = new Set([429, 502, 503, 504]);

/** A server that says it is busy is waited for. One that is not there gets only a moment, so that exit is not held up. */
export async function postSpans<Span>(
  spans: Span[],
  serialize: (spans: Span[]) => Uint8Array | undefined,
  url: string,
  access: Record<string, string>,
): Promise<void> {
  const headers = { "content-type": "application/json", ...access };
  const body = serialize(spans) as Uint8Array<ArrayBuffer>;
  const status = await pRetry(
    async (attempt) => {
      const response = await fetch(url, {
        method: "POST",
        headers,
        body,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((error: Error) => {
        const cause = error.cause instanceof Error ? error.cause : error;
        throw attempt > 1 || error.name === "TimeoutError"
          ? new AbortError(cause.message)
          : new Error(cause.message);
      });
      const reply = await response.text();
      if (response.ok || (response.status === 413 && spans.length > 1)) return response.status;
      const failure = `HTTP ${response.status} ${reply.slice(0, 200)}`;
      if (!RETRYABLE.has(response.status)) throw new AbortError(failure);
      await setTimeout(Math.min(Number(response.headers.get("retry-after")) || 0, LONGEST_WAIT_S) * 1000);
      throw new Error(failure);
    },
    { retries: 4, minTimeout: 100 },
  );
  if (status !== 413) return;
  const half = Math.ceil(spans.length / 2);
  for (const part of [spans.slice(0, half), spans.slice(half)]) await postSpans(part, serialize, url, access);
}
