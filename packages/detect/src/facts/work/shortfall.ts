import type { Evidence } from "@spanreel/trace";
import { clip } from "../../wording.ts";

const MAX_NAMED = 20;

export function shortfall(done: number, missing: readonly string[]): Evidence {
  return {
    type: "coverage",
    done,
    expected: done + missing.length,
    missing: missing.slice(0, MAX_NAMED).map((item) => clip(item, 200)),
  };
}
