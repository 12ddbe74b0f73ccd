export type ErrorClass =
  | "not-found"
  | "timeout"
  | "rate-limit"
  | "permission"
  | "network"
  | "bad-arguments"
  | "code-error"
  | "unknown";

const BRAND = Symbol.for("spanreel.ToolError");

/** A tool's failure, with the class that tells the healer what to try. The model reads its message. */
export class ToolError extends Error {
  readonly [BRAND] = true;
  readonly errorClass: ErrorClass;
  readonly retryAfterMs: number | undefined;

  constructor(
    errorClass: ErrorClass,
    message: string,
    options: ErrorOptions & { retryAfterMs?: number } = {},
  ) {
    super(message, options);
    this.name = "ToolError";
    this.errorClass = errorClass;
    this.retryAfterMs = options.retryAfterMs;
  }

  /** In place of `instanceof`: an agent's file may bring its own copy of this class. */
  static is(error: unknown): error is ToolError {
    return error instanceof Error && BRAND in error;
  }
}
