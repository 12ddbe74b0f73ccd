import type { Turn } from "@spanreel/models";

/** One conversation between the loop and the model. */
export interface Dialogue {
  system: string | null;
  /** The loop adds to it. */
  messages: Turn[];
  /** Whether an answer goes to the user, and so is reviewed. A subtask's only goes to the planner. */
  isFinal: boolean;
}
