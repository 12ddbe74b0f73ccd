import { ToolError } from "@spanreel/runtime";
import { messageOf } from "@spanreel/trace";

export interface Body {
  bytes: Buffer;
  truncated: boolean;
}

/** Stops reading, and hangs up, as soon as the body has passed the cap. */
export async function readCapped(body: AsyncIterable<Uint8Array> | null, maxBytes: number): Promise<Body> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), truncated: size > maxBytes };
}

/** An HTTP status, in the classes that the healer acts on. */
export function statusError(who: string, status: number, retryAfter: string | null): ToolError {
  const message = `${who} answered with HTTP status ${status}.`;
  if (status === 429) {
    const retryAfterMs = /^\d+$/.test(retryAfter ?? "") ? Number(retryAfter) * 1000 : undefined;
    return new ToolError("rate-limit", message, { retryAfterMs });
  }
  if (status === 404 || status === 410) return new ToolError("not-found", message);
  if (status === 401 || status === 403) return new ToolError("permission", message);
  if (status === 408 || status === 504) return new ToolError("timeout", message);
  return new ToolError(status >= 500 ? "network" : "unknown", message);
}

/** Runs an exchange against a deadline, and gives each way that it can fail a class. */
export async function exchange<Result>(
  { who, timeoutMs, signal }: { who: string; timeoutMs: number; signal: AbortSignal },
  perform: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    return await perform(AbortSignal.any([signal, deadline]));
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ToolError) throw error;
    if (deadline.aborted) throw new ToolError("timeout", `${who} timed out after ${timeoutMs} ms.`);
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new ToolError("network", `${who} cannot be reached: ${messageOf(cause) || messageOf(error)}.`);
  }
}
