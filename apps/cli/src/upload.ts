import { setTimeout } from "node:timers/promises";
import {
  asArray,
  asObject,
  type Batch,
  dig,
  type Json,
  LIMITS,
  stringifyJson,
  toText,
  tryParseJson,
} from "@spanreel/trace";
import { logToLine } from "@spanreel/trace/files";
import type { WholeLog } from "@spanreel/trace/growth";
import { logsToJson, tracesToJson } from "@spanreel/trace/otlp";
import { type ServerClient, ServerError } from "./server-client.ts";

const TARGET_BYTES = 2 * 1024 * 1024;
const MAX_IN_FLIGHT = 3;
const MAX_TRIES = 60;

/** Sends batches and logs to a server, gathered into requests of a good size. */
export class Uploader {
  /** For each log that the server knew under another trace id, as it does one that has grown: that id. */
  readonly storedAs = new Map<string, string>();
  readonly #server: ServerClient;
  readonly #query: string;
  readonly #onProblem: (message: string) => void;
  readonly #inFlight: Promise<void>[] = [];
  #resources: string[] = [];
  #bytes = 0;
  #logLines: string[] = [];
  #logLength = 0;

  constructor(server: ServerClient, query: Record<string, string>, onProblem: (message: string) => void) {
    this.#server = server;
    this.#query = String(new URLSearchParams(query));
    this.#onProblem = onProblem;
  }

  async add({ spans, logs }: Batch): Promise<void> {
    // One request at a time, since the order of log records is the order in which they arrive.
    for (let from = 0; from < logs.length; from += 500)
      await this.#postOtlp("logs", stringifyJson(logsToJson(logs.slice(from, from + 500))));
    for (let from = 0; from < spans.length; from += 500) await this.#addSpans(spans.slice(from, from + 500));
    // Only between batches, so that a trace which fits one request is never seen in part.
    if (this.#bytes >= TARGET_BYTES) await this.#send();
  }

  /** A log is never split, since it may take the place of all that its trace holds. */
  async addLog(log: WholeLog): Promise<void> {
    const line = logToLine(log);
    this.#logLines.push(line);
    this.#logLength += line.length;
    if (this.#logLength >= TARGET_BYTES) await this.#sendLogs();
  }

  /** Resolves once the server has committed everything. */
  async flush(): Promise<void> {
    await this.#send();
    await this.#sendLogs();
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
    const body = `{"resourceSpans":[${this.#resources.join(",")}]}`;
    [this.#resources, this.#bytes] = [[], 0];
    await this.#track(this.#postOtlp("traces", body));
  }

  async #sendLogs(): Promise<void> {
    if (this.#logLines.length === 0) return;
    const body = this.#logLines.join("");
    [this.#logLines, this.#logLength] = [[], 0];
    await this.#track(this.#postLogs(body));
  }

  async #track(request: Promise<void>): Promise<void> {
    // Its failure is thrown when it is awaited, below or in `flush`.
    request.catch(() => {});
    if (this.#inFlight.push(request) >= MAX_IN_FLIGHT) await this.#inFlight.shift();
  }

  async #postOtlp(signal: "traces" | "logs", body: string): Promise<void> {
    this.#leftOut(
      dig(await this.#post(`/v1/${signal}?${this.#query}`, body), "partialSuccess", "errorMessage"),
    );
  }

  async #postLogs(body: string): Promise<void> {
    const reply = await this.#post("/api/v1/files?name=logs", body);
    for (const problem of asArray(dig(reply, "problems")) ?? []) this.#leftOut(problem);
    for (const [sent, stored] of Object.entries(asObject(dig(reply, "storedAs")) ?? {}))
      this.storedAs.set(sent, toText(stored));
  }

  #leftOut(reason: Json | undefined): void {
    if (reason) this.#onProblem(`the server left something out: ${toText(reason)}`);
  }

  async #post(path: string, body: string, tries = 1): Promise<Json> {
    const headers = { "content-type": "application/json" };
    const response = await this.#server.send(path, { method: "POST", headers, body });
    const text = await response.text();
    const reply: Json = tryParseJson(text) ?? null;
    if ((response.status === 503 || response.status === 429) && tries < MAX_TRIES) {
      await setTimeout((Number(response.headers.get("retry-after")) || 1) * 1000);
      return this.#post(path, body, tries + 1);
    }
    const reason = toText(dig(reply, "message") ?? text.slice(0, 200));
    if (response.status === 413) this.#leftOut(reason);
    else if (!response.ok)
      throw new ServerError(response.status, `${this.#server.url} answered ${response.status}: ${reason}`);
    return reply;
  }
}
