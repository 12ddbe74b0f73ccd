import type { Json } from "@spanreel/trace";
import pRetry from "p-retry";
import { type Endpoint, requestJson } from "./endpoint.ts";
import { readBody } from "./event-stream.ts";
import type { ModelReply } from "./model.ts";
import { BrokenOff, Refusal, refusalIn } from "./refusal.ts";
import { send } from "./transport.ts";

/** One request to a model, in some API's form. */
export interface Question {
  path: string;
  body: object;
  /** Puts a stream together into the body that the same request would have had without one. */
  fold(events: AsyncIterable<Json>): Promise<unknown>;
  read(body: unknown): ModelReply;
}

const RETRIES = 2;
/** A model that thinks hard may rightly say nothing for minutes. */
const DEFAULT_STALL_SECONDS = 300;
const CONTEXT_FULL = /prompt is too long|context[ _](?:length|size|window|limit)/i;
/** These show that a connection is open, and not that the model is at work. */
const KEEP_ALIVE = new Set(["ping", "keepalive"]);

/** Asks again if a reply breaks off or stalls. A prompt that is too long gives a reply that says so. */
export async function ask(
  endpoint: Endpoint,
  question: Question,
  { signal, stallSeconds = DEFAULT_STALL_SECONDS }: { signal?: AbortSignal; stallSeconds?: number },
): Promise<ModelReply> {
  const retrying = { retries: RETRIES, minTimeout: 250, shouldRetry: isMidStream, signal };
  const once = (): Promise<ModelReply> => askOnce(endpoint, question, stallSeconds, signal);
  try {
    return await endpoint.attempt(() => pRetry(once, retrying), signal);
  } catch (error) {
    if (!isContextFull(refusalIn(error))) throw error;
    const message = { role: "assistant" as const, parts: [] };
    return { message, stop: "context-full", stopReason: null, usage: null, model: endpoint.id };
  }
}

async function askOnce(
  endpoint: Endpoint,
  { path, body, fold, read }: Question,
  stallSeconds: number,
  outer: AbortSignal | undefined,
): Promise<ModelReply> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(), stallSeconds * 1000);
  async function* watched(events: AsyncIterable<Json>): AsyncIterable<Json> {
    for await (const event of events) {
      if (!KEEP_ALIVE.has(Object(event).type)) timer.refresh();
      yield event;
    }
  }
  try {
    const signal = AbortSignal.any([stall.signal, ...(outer ? [outer] : [])]);
    const response = await send(endpoint, path, { body: requestJson(body), signal });
    return read(await readBody(response, (events) => fold(watched(events))));
  } catch (error) {
    throw stall.signal.aborted ? new BrokenOff(`it sent nothing for ${stallSeconds} s`) : error;
  } finally {
    clearTimeout(timer);
  }
}

/** A refusal that came with a status has been retried already. A reply's deltas may now be heard again. */
function isMidStream(error: Error): boolean {
  return (
    error instanceof BrokenOff || (error instanceof Refusal && error.status === null && !isContextFull(error))
  );
}

function isContextFull(refusal: Refusal | undefined): boolean {
  return refusal !== undefined && refusal.status !== 429 && CONTEXT_FULL.test(refusal.message);
}
