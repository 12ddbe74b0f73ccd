import { setTimeout } from "node:timers/promises";
import { type Batch, dig, type Json, LIMITS, stringifyJson, toText, tryParseJson } from "@spanreel/trace";
import { logsToJson, tracesToJson } from "@spanreel/trace/otlp";
import { type ServerClient, ServerError } from "./server-client.ts";

const TARGET_BYTES = 2 * 1024 * 1024;
const MAX_IN_FLIGHT = 3;
const MAX_TRIES = 60;

/** Sends batches to a server as OTLP, gathered into requests of a good size. */
export class Uploader {
  readonly #server: ServerClient;
  readonly #query: string;
  readonly #onProblem: (message: string) => void;
  readonly #inFlight: Promise<void>[] = [];
  #resources: string[] = [];
  #bytes = 0;

  constructor(server: ServerClient, query: Record<string, string>, onProblem: (message: string) => void) {
    this.#server = server;
    this.#query = String(new URLSearchParams(query));
    this.#onProblem = onProblem;
  }

  async add({ spans, logs }: Batch): Promise<void> {
    // One request at a time, since the order of log records is the order in which they arrive.
    for (let from = 0; from < logs.length; from += 500)
      await this.#post("logs", stringifyJson(logsToJson(logs.slice(from, from + 500))));
    for (let from = 0; from < spans.length; from += 500) await this.#addSpans(spans.slice(from, from + 500));
    // Only between batches, so that a trace which fits one request is never seen in part.
    if (this.#bytes >= TARGET_BYTES) await this.#send();
  }

  /** Resolves once the server has committed everything. */
  async flush(): Promise<void> {
    await this.#send();
    await Promise.all(this.#inFlight.splice(0));
  }

  async #addSpans(spans: Batch["spans"]): Promise<void> {
    const json = stringifyJson(tracesToJson(spans).resourceSpans).slice(1, -1);
    const bytes = Buffer.byteLength(json);
    if (bytes > LIMITS.bodyBytes / 2 && spans.length > 1) {
      await this.#addSpans(spans.slice(0, spans.length >> 1));
      return this.#addSpans(spans.slice(spans.length >> 1));
    }
    if (this.#bytes + bytes > LIMITS.bodyBytes / 4) await this.#send();
    this.#resources.push(json);
    this.#bytes += bytes;
  }

  async #send(): Promise<void> {
    if (this.#resources.length === 0) return;
    const request = this.#post("traces", `{"resourceSpans":[${this.#resources.join(",")}]}`);
    // Its failure is thrown when it is awaited, below or in `flush`.
    request.catch(() => {});
    [this.#resources, this.#bytes] = [[], 0];
    if (this.#inFlight.push(request) >= MAX_IN_FLIGHT) await this.#inFlight.shift();
  }

  async #post(signal: string, body: string, tries = 1): Promise<void> {
    const response = await this.#server.send(`/v1/${signal}?${this.#query}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    const text = await response.text();
    const reply: Json = tryParseJson(text) ?? null;
    if ((response.status === 503 || response.status === 429) && tries < MAX_TRIES) {
      await setTimeout((Number(response.headers.get("retry-after")) || 1) * 1000);
      return this.#post(signal, body, tries + 1);
    }
    const reason = toText(dig(reply, "message") ?? dig(reply, "partialSuccess", "errorMessage") ?? "");
    if (response.ok || response.status === 413) {
      if (reason) this.#onProblem(`the server left something out: ${reason}`);
    } else
      throw new ServerError(
        response.status,
        `${this.#server.url} answered ${response.status}: ${reason || text.slice(0, 200)}`,
      );
  }
}
