import type { StopReason } from "@spanreel/trace";

/** How a run ended. */
export type Ending =
  | { status: "ok" }
  | { status: "stopped"; stopReason: StopReason; message: string }
  | { status: "error"; error: unknown; message: string };

const BRAND = Symbol.for("spanreel.Halt");

/** Ends the run from however deep it is thrown. */
export class Halt extends Error {
  readonly [BRAND] = true;
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.status === "ok" ? "The run has ended." : ending.message);
    this.ending = ending;
  }

  static is(error: unknown): error is Halt {
    return error instanceof Error && BRAND in error;
  }
}

export function halt(stopReason: StopReason, message: string): never {
  throw new Halt({ status: "stopped", stopReason, message });
}
