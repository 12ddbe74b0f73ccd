import { isUnavailable } from "@spanreel/store/database";
import { UserError } from "@spanreel/trace";
import type { Logger } from "pino";

/** A refusal whose message is for the client. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  get headers(): Record<string, string> {
    if (this.status === 401) return { "www-authenticate": "Bearer" };
    if (this.status === 408) return { connection: "close" };
    return this.status === 503 ? { "retry-after": "1" } : {};
  }
}

export function notFound(what: string): never {
  throw new HttpError(404, `There is no such ${what}.`);
}

export function toHttpError(error: unknown, log: Logger): HttpError {
  if (error instanceof HttpError) return error;
  if (UserError.is(error)) return new HttpError(400, error.message);
  if (isUnavailable(error)) return new HttpError(503, "The database is down or busy. Try again.");
  log.error({ err: error }, "A request failed");
  return new HttpError(500, "The server failed. Its log has the cause.");
}
