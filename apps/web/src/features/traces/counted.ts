import { MOST_COUNTED } from "@spanreel/store/views/count-traces";
import { formatCount } from "../../format/numbers.ts";

/** A number of traces, whose counting stops at a limit. */
export function formatCounted(count: number): string {
  return count > MOST_COUNTED ? `over ${formatCount(MOST_COUNTED)}` : formatCount(count);
}
