import { UserError } from "@spanreel/trace";

const BRAND = Symbol.for("spanreel.ModelError");

export type ModelFault =
  /** No key, or one that was refused. */
  | "auth"
  /** No connection, no such model, or still overloaded after the retries. */
  | "unreachable"
  /** The server found fault with this request. */
  | "rejected"
  /** What came back is not a reply of this API. */
  | "unreadable";

/** A model gave no reply. */
export class ModelError extends UserError {
  readonly [BRAND] = true;
  override readonly name = "ModelError";
  readonly fault: ModelFault;
  /** The HTTP status, if there was a response. */
  readonly status: number | null;

  constructor(fault: ModelFault, message: string, status: number | null = null) {
    super(message);
    this.fault = fault;
    this.status = status;
  }

  static override is(error: unknown): error is ModelError {
    return error instanceof Error && BRAND in error;
  }
}
