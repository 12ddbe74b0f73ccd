import { setTimeout as sleep } from "node:timers/promises";
import { isObject, type Json, messageOf, stringifyJson, toText, tryParseJson } from "@spanreel/trace";
import pRetry, { AbortError } from "p-retry";
import { z } from "zod";
import type { ModelReply } from "./model.ts";
import { ModelError } from "./model-error.ts";

export interface Connection {
  apiKey?: string;
  baseUrl?: string;
}

const HOSTED = { anthropic: "https://api.anthropic.com", openai: "https://api.openai.com/v1" };
export type Provider = keyof typeof HOSTED;

const CONTEXT_FULL = /prompt is too long|context[ _](?:length|size|window|limit)/i;
const MAX_REASON_LENGTH = 500;
const RETRIES = 2;
const MAX_RETRY_AFTER_SECONDS = 60;

/** A server's "no", in a response's status or in the middle of its stream. */
export class Refusal extends Error {
  readonly status: number | null;
  /** What the server sent, to pass on as it is. */
  readonly response: Response | undefined;

  constructor(status: number | null, body: Json, response?: Response) {
    super(reasonIn(body));
    this.response = response;
    this.status = status;
  }
}

/** A stream that closed with no sign that the reply was whole. */
export class BrokenOff extends Error {
  constructor() {
    super("the reply broke off");
  }
}

/** The APIs refuse half of a surrogate pair, which `JSON.stringify` writes as an escape. */
export function requestJson(body: object): string {
  return stringifyJson(body).replace(/\\\\|\\ud[89a-f][\da-f]{2}/g, (found) =>
    found === "\\\\" ? found : "\ufffd",
  );
}

/** Where a model is served, and what its failures mean. */
export class Endpoint {
  readonly provider: Provider;
  readonly id: string;
  readonly url: string;
  readonly key: string | null;
  /** The provider's own service, as opposed to a local server or a gateway. */
  readonly hosted: boolean;
  readonly #name: string;
  readonly #keyVariable: string;
  readonly #urlVariable: string;

  constructor(provider: Provider, id: string, { apiKey, baseUrl }: Connection) {
    this.provider = provider;
    this.id = id;
    this.#name = `${provider}/${id}`;
    this.#keyVariable = `${provider.toUpperCase()}_API_KEY`;
    this.#urlVariable = `${provider.toUpperCase()}_BASE_URL`;
    this.key = (apiKey ?? process.env[this.#keyVariable])?.trim() || null;
    this.url = ((baseUrl ?? process.env[this.#urlVariable])?.trim() || HOSTED[provider]).replace(/\/$/, "");
    this.hosted = this.url === HOSTED[provider];
  }

  /** Makes a request. A prompt that is too long gives a reply that says so. */
  async ask(send: () => Promise<ModelReply>, signal: AbortSignal | undefined): Promise<ModelReply> {
    try {
      const retrying = { retries: RETRIES, minTimeout: 250, shouldRetry: isMidStream, signal };
      return await this.attempt(() => pRetry(send, retrying), signal);
    } catch (error) {
      if (!isContextFull(Object(error).cause)) throw error;
      const message = { role: "assistant" as const, parts: [] };
      return { message, stop: "context-full", stopReason: null, usage: null, model: this.id };
    }
  }

  /** Fails with a `ModelError` whose cause is what went wrong or, once aborted, with the signal's reason. */
  async attempt<Result>(work: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    this.#checkSetUp();
    try {
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      throw Object.defineProperty(this.#explain(error), "cause", { value: error });
    }
  }

  /** Sends a body, with the key, to a path below `/v1`. Throws a `Refusal` for any status but a success. */
  post(
    path: string,
    { headers, ...init }: Omit<RequestInit, "headers"> & { headers?: object },
    retries = RETRIES,
  ): Promise<Response> {
    const { key, provider, url } = this;
    // Libraries disagree on whether Anthropic's base URL includes the version.
    const base = provider === "anthropic" ? `${url.replace(/\/v1$/, "")}/v1` : url;
    const credentials =
      key && (provider === "anthropic" ? { "x-api-key": key } : { authorization: `Bearer ${key}` });
    const all = { "content-type": "application/json", ...headers, ...credentials } as Record<string, string>;
    const signal = init.signal ?? undefined;
    return pRetry(
      async (attempt) => {
        const response = await fetch(base + path, { method: "POST", ...init, headers: all });
        if (response.ok) return response;
        const refusal = new Refusal(response.status, await response.clone().text(), response);
        if (attempt > retries || !isTransient(response.status)) throw new AbortError(refusal);
        const seconds = Math.min(Number(response.headers.get("retry-after")) || 0, MAX_RETRY_AFTER_SECONDS);
        await sleep(seconds * 1000, undefined, { signal });
        throw refusal;
      },
      { retries, minTimeout: 250, randomize: true, signal },
    );
  }

  #checkSetUp(): void {
    if (this.hosted && !this.key) {
      const advice = `Set ${this.#keyVariable}, or point ${this.#urlVariable} at a server that needs none.`;
      throw new ModelError("auth", `${this.#name} needs an API key. ${advice}`);
    }
    if (!/^https?:\/\/[^@/]+(?:\/|$)/.test(this.url) || !URL.canParse(this.url)) {
      const advice = "It starts with http:// or https://, and holds no password.";
      throw new ModelError("unreachable", `${this.#urlVariable} is not a usable address. ${advice}`);
    }
  }

  #explain(error: unknown): ModelError {
    const where = `${this.#name} at ${this.url}`;
    if (error instanceof SyntaxError || error instanceof z.ZodError) {
      const fault = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, " ") : error.message;
      const advice = `Check ${this.#urlVariable}.`;
      return new ModelError(
        "unreadable",
        `Cannot read the reply of ${where} (${this.#quote(fault)}). ${advice}`,
      );
    }
    if (!(error instanceof Refusal)) {
      const advice = `Check that the server is up, and ${this.#urlVariable}.`;
      return new ModelError(
        "unreachable",
        `Cannot reach ${where} (${this.#quote(rootCause(error))}). ${advice}`,
      );
    }
    const { status } = error;
    const answer = `${where} answered ${status ?? "with an error"}: ${this.#quote(error.message)}`;
    if (status === 401 || status === 403) {
      return new ModelError("auth", `${answer} (check ${this.#keyVariable})`, status);
    }
    if (status === 404) {
      return new ModelError(
        "unreachable",
        `${answer} (check the model's id, and ${this.#urlVariable})`,
        status,
      );
    }
    return new ModelError(
      status === null || isTransient(status) ? "unreachable" : "rejected",
      answer,
      status,
    );
  }

  /** Errors end up in traces and CI logs, and some servers repeat the key in theirs. */
  #quote(text: string): string {
    const isSecret = this.key !== null && this.key.length >= 8;
    return (isSecret ? text.replaceAll(this.key, "[API key]") : text).slice(0, MAX_REASON_LENGTH);
  }
}

export function isTransient(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

/** A refusal that came with a status has been retried already. A reply's deltas may now be heard again. */
function isMidStream(error: Error): boolean {
  return (
    error instanceof BrokenOff || (error instanceof Refusal && error.status === null && !isContextFull(error))
  );
}

function isContextFull(error: unknown): boolean {
  return error instanceof Refusal && error.status !== 429 && CONTEXT_FULL.test(error.message);
}

function reasonIn(body: Json): string {
  const parsed = typeof body === "string" ? (tryParseJson(body) ?? body) : body;
  const error = isObject(parsed) ? (parsed.error ?? parsed) : parsed;
  return toText(isObject(error) ? (error.message ?? error) : error);
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}
