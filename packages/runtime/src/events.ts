import type { Delta } from "@spanreel/models";
import type { RequestedCall, Step } from "@spanreel/trace";

/** What a run reports while it goes. */
export type RunEvent =
  /** A piece of the model's reply, as it is written. */
  | { type: "delta"; delta: Delta }
  | { type: "tool-start"; call: RequestedCall }
  | { type: "progress"; tool: string; note: string }
  /** A finished step. These come in the order of the run's `steps`. */
  | { type: "step"; step: Step };
