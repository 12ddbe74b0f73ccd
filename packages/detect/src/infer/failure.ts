import type { ToolCall } from "@spanreel/trace";
import { SAYS } from "../language/words.ts";

/** Whether a call failed: as marked, or going by its result, since many tools return their errors as text. */
export function isFailure({ outcome, result }: Pick<ToolCall, "outcome" | "result">): boolean {
  return outcome === "error" || (result !== null && SAYS.failure.test(result.slice(0, 40)));
}
