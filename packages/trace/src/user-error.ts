const BRAND = Symbol.for("spanreel.UserError");

/** A fault in what the user gave or set up. Its message says what to do, and is shown without a stack. */
export class UserError extends Error {
  readonly [BRAND] = true;

  /** In place of `instanceof`: an agent's file may bring its own copy of this class. */
  static is(error: unknown): error is UserError {
    return error instanceof Error && BRAND in error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
