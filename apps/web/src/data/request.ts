import { isObject, stringifyJson, tryParseJson } from "@spanreel/trace/json";
import { inScope } from "./scope.ts";

/** The server answered, with an error. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Calls this server from the browser, in the page's project. Throws an error whose message is fit to show. */
export async function request<Reply>(url: string, init?: RequestInit): Promise<Reply> {
  const response = await fetch(inScope(url, new URLSearchParams(location.search)), init).catch(() => {
    throw new Error("The server did not answer. Check that it is running.");
  });
  const reply = tryParseJson(await response.text());
  if (response.ok) return reply as Reply;
  const message = isObject(reply) ? reply.message : null;
  throw new Refusal(
    response.status,
    typeof message === "string" ? message : `The server answered ${response.status}.`,
  );
}

/** Every write goes through the REST API. */
export function api<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  return request(`/api/v1${path}`, {
    method,
    headers,
    body: body === undefined ? null : stringifyJson(body),
  });
}
