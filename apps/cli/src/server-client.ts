import { messageOf, parseJson, stringifyJson, UserError } from "@spanreel/trace";
import { Option } from "commander";

export const DEFAULT_URL = "http://127.0.0.1:4318";

export function urlOption(): Option {
  return new Option("--url <url>", "the server's address").env("SPANREEL_URL").default(DEFAULT_URL);
}

/** The server refused a request. */
export class ServerError extends UserError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A Spanreel server, as the commands see it. Every failure is a `UserError`. */
export class ServerClient {
  readonly url: string;

  constructor(url: string) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new UserError(`"${url}" is not a server's address. Write it like ${DEFAULT_URL}.`);
    }
    this.url = url.replace(/\/+$/, "");
  }

  /** Calls a route under `/api/v1`. */
  async api<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await this.send(`/api/v1${path}`, {
      method,
      ...(body !== undefined && {
        body: stringifyJson(body),
        headers: { "content-type": "application/json" },
      }),
    });
    const text = await response.text();
    if (!response.ok) {
      throw new ServerError(response.status, `${this.url} answered ${response.status}: ${reasonIn(text)}`);
    }
    return parseJson(text || "null") as Reply;
  }

  async send(path: string, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const key = process.env.SPANREEL_API_KEY;
    if (key) headers.set("authorization", `Bearer ${key}`);
    try {
      return await fetch(this.url + path, { ...init, headers });
    } catch (error) {
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new UserError(
        `Cannot reach ${this.url} (${cause}). Start it with \`spanreel serve\`, or set --url.`,
      );
    }
  }

  traceLink(traceId: string): string {
    return `${this.url}/traces/${traceId}`;
  }
}

function reasonIn(body: string): string {
  try {
    return JSON.parse(body).message ?? body;
  } catch {
    return body.slice(0, 200);
  }
}
