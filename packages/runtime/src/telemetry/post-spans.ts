import { setTimeout } from "node:timers/promises";
import pRetry, { AbortError } from "p-retry";

/** Long, since on a busy machine it is this process that is slow to hear the reply. */
const TIMEOUT_MS = 30_000;
const BUSY_FOR_MS = 60_000;
const LONGEST_WAIT_S = 5;
export const RETRYABLE = new Set([429, 502, 503, 504]);

/** The server takes nothing at present, as opposed to refusing these spans. */
export class Unreachable extends Error {}

/** A server that says it is busy is waited for. One that is not there gets only a moment, so that exit is not held up. */
export async function postSpans<Span>(
  spans: Span[],
  serialize: (spans: Span[]) => Uint8Array | undefined,
  url: string,
  access: Record<string, string>,
): Promise<void> {
  const headers = { "content-type": "application/json", ...access };
  const body = serialize(spans) as Uint8Array<ArrayBuffer>;
  let failedConnections = 0;
  const status = await pRetry(
    async () => {
      const response = await fetch(url, {
        method: "POST",
        headers,
        body,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((error: Error) => {
        const cause = error.cause instanceof Error ? error.cause : error;
        const failure = new Unreachable(cause.message);
        throw ++failedConnections > 1 || error.name === "TimeoutError" ? new AbortError(failure) : failure;
      });
      failedConnections = 0;
      const reply = await response.text();
      if (response.ok || (response.status === 413 && spans.length > 1)) return response.status;
      const failure = `HTTP ${response.status} ${reply.slice(0, 200)}`;
      if (!RETRYABLE.has(response.status)) throw new AbortError(failure);
      await setTimeout(Math.min(Number(response.headers.get("retry-after")) || 0, LONGEST_WAIT_S) * 1000);
      throw new Unreachable(failure);
    },
    { retries: 100, minTimeout: 100, maxTimeout: 2000, maxRetryTime: BUSY_FOR_MS },
  );
  if (status !== 413) return;
  const half = Math.ceil(spans.length / 2);
  for (const part of [spans.slice(0, half), spans.slice(half)]) await postSpans(part, serialize, url, access);
}
