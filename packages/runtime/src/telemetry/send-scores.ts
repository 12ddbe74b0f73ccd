import { messageOf, stringifyJson, UserError } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import pRetry, { AbortError } from "p-retry";
import type { TelemetryConfig } from "../config.ts";
import { destinationOf } from "./destination.ts";
import { RETRYABLE } from "./post-spans.ts";

const TIMEOUT_MS = 10_000;

/** A string is a category. */
type Value = number | boolean | string;
/** `createdAt` is when it was given, in ISO 8601, if that was not just now. */
export type Scores = Record<string, Value | { value: Value; comment?: string; createdAt?: string }>;

/**
 * Gives a run or a conversation scores, such as `{ thumbs: false }`. Its traces need not have been sent yet.
 * A score replaces an earlier one of the same name. It throws if the server has not stored them.
 */
export async function sendScores(
  subject: { traceId: string } | { conversationId: string },
  scores: Scores,
  config: Pick<TelemetryConfig, "url" | "apiKey" | "project"> = {},
): Promise<void> {
  const destination = destinationOf(config);
  if (!destination) return;
  const { url, headers } = destination;
  const [kind, id] =
    "traceId" in subject ? ["traces", subject.traceId] : ["conversations", subject.conversationId];
  if (!id) throw new UserError("Scores need the traceId of a run, or a conversationId.");
  const request = {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: stringifyJson(createRedactor().json(scores)),
  };
  async function post(): Promise<void> {
    const address = `${url.replace(/\/+$/, "")}/api/v1/${kind}/${encodeURIComponent(id ?? "")}/scores`;
    const response = await fetch(address, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const failure = `HTTP ${response.status} ${(await response.text()).slice(0, 300)}`;
    if (!response.ok) throw RETRYABLE.has(response.status) ? new Error(failure) : new AbortError(failure);
  }
  await pRetry(post, { retries: 3, minTimeout: 200 }).catch((error) => {
    throw new UserError(`${url} did not take the scores: ${messageOf(error)}`);
  });
}
