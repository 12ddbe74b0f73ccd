import { setTimeout } from "node:timers/promises";
import {
  dig,
  messageOf,
  parseJson,
  type Summary,
  stringifyJson,
  toText,
  tryParseJson,
  UserError,
} from "@spanreel/trace";
import { type Command, Option } from "commander";

export const DEFAULT_URL = "http://127.0.0.1:4318";

export interface ServerFlags {
  url?: string;
  project?: string;
}

/** Adds the options by which a command reaches a server. */
export function withServer(command: Command): Command {
  return command
    .addOption(new Option("--url <url>", `the server's address. Default: ${DEFAULT_URL}`).env("SPANREEL_URL"))
    .addOption(new Option("--project <id>", "default: the key's own, or `default`").env("SPANREEL_PROJECT"));
}

export function connectTo({ url, project }: ServerFlags, key = process.env.SPANREEL_API_KEY): ServerClient {
  return new ServerClient(url || DEFAULT_URL, project, key);
}

/** The server refused a request. */
export class ServerError extends UserError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const PATIENCE_MS = 30_000;

/** A Spanreel server, as the commands see it. Every failure is a `UserError`. */
export class ServerClient {
  readonly url: string;
  /** As it was named, or else as the server first gives it for the key. */
  #project: string | undefined;
  readonly #key: string | undefined;
  #deadline: AbortSignal | undefined;

  constructor(url: string, project: string | undefined, key: string | undefined) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new UserError(`"${url}" is not a server's address. Write it like ${DEFAULT_URL}.`);
    }
    this.url = url.replace(/\/+$/, "");
    this.#project = project;
    this.#key = key?.trim();
  }

  /** Calls a route under `/api/v1`, and gives its JSON. */
  async api<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    return parseJson((await (await this.request(method, path, body)).text()) || "null") as Reply;
  }

  async request(method: string, path: string, body?: unknown): Promise<Response> {
    const content =
      body === undefined
        ? {}
        : { body: stringifyJson(body), headers: { "content-type": "application/json" } };
    const response = await this.send(`/api/v1${path}`, { method, ...content });
    this.#project ||= response.headers.get("x-spanreel-project") ?? undefined;
    if (response.ok) return response;
    const text = await response.text();
    const reason = toText(dig(tryParseJson(text), "message") ?? text.slice(0, 200));
    const hint = response.status === 401 ? " Set SPANREEL_API_KEY." : "";
    throw new ServerError(response.status, `${this.url} answered ${response.status}: ${reason}${hint}`);
  }

  async send(path: string, init: RequestInit): Promise<Response> {
    try {
      const headers = new Headers(init.headers);
      if (this.#key) headers.set("authorization", `Bearer ${this.#key}`);
      if (this.#project) headers.set("x-spanreel-project", this.#project);
      return await fetch(this.url + path, { signal: this.#deadline, ...init, headers });
    } catch (error) {
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new UserError(
        `Cannot reach ${this.url} (${cause}). Start it with \`spanreel serve\`, or set --url.`,
      );
    }
  }

  /** Gives up on every request that is still open after so long. */
  within(seconds: number): this {
    this.#deadline = AbortSignal.timeout(seconds * 1000);
    return this;
  }

  /** The summaries that match, the newest first, fetched as they are needed. */
  async *traces(filters: Record<string, string> | URLSearchParams): AsyncIterable<Summary> {
    const query = new URLSearchParams(filters);
    query.set("limit", "200");
    for (let cursor: string | null = ""; cursor !== null; ) {
      query.set("cursor", cursor);
      const page: { traces: Summary[]; nextCursor: string | null; unknownParameters?: string[] } =
        await this.api("GET", `/traces?${query}`);
      const [unknown] = page.unknownParameters ?? [];
      if (unknown !== undefined)
        throw new UserError(
          `"${unknown}" is no filter. Write key=value, as in the address of the list of traces, such as mode=loop&agent=support.`,
        );
      yield* page.traces;
      cursor = page.nextCursor;
    }
  }

  /** Whether a Spanreel server answers, quickly. */
  isUp(): Promise<boolean> {
    return this.send("/api/v1/health", { signal: AbortSignal.timeout(3000) }).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  /** Waits while the backlog shrinks. On a busy server it may never be empty, and an ingest key cannot see it. */
  async waitForAnalysis(): Promise<void> {
    let [least, since] = [Infinity, Date.now()];
    while (Date.now() - since < PATIENCE_MS) {
      const stats = await this.api<{ pendingAnalysis: number }>("GET", "/stats").catch((error) => {
        if (!(error instanceof ServerError && error.status === 403)) throw error;
      });
      if (!stats?.pendingAnalysis) return;
      if (stats.pendingAnalysis < least) [least, since] = [stats.pendingAnalysis, Date.now()];
      await setTimeout(100);
    }
    console.error("The server still has traces to analyse, and will go on by itself.");
  }

  link(path: string): string {
    return `${this.url}${path}${this.#project ? `?project=${encodeURIComponent(this.#project)}` : ""}`;
  }

  traceLink(traceId: string): string {
    return this.link(`/traces/${traceId}`);
  }
}
