import { isObject, type Json, toText, tryParseJson } from "@spanreel/trace";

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

/** A reply that ended, or fell silent, with no sign that it was whole. */
export class BrokenOff extends Error {
  constructor(message = "the reply broke off") {
    super(message);
  }
}

/** The refusal that an error is, or was caused by. */
export function refusalIn(error: unknown): Refusal | undefined {
  return [error, Object(error).cause].find((candidate) => candidate instanceof Refusal);
}

export function isTransient(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

function reasonIn(body: Json): string {
  const parsed = typeof body === "string" ? (tryParseJson(body) ?? body) : body;
  const error = isObject(parsed) ? (parsed.error ?? parsed) : parsed;
  return toText(isObject(error) ? (error.message ?? error) : error);
}
