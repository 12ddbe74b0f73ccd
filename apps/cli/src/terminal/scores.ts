import type { Score } from "../labels/scorecard.ts";
import { formatTable } from "./table.ts";

export function formatScores(scores: readonly Score[]): string {
  const share = (part: number, whole: number): string =>
    whole === 0 ? "-" : `${Math.round((part / whole) * 100)}% (${part} of ${whole})`;
  return formatTable([
    ["Rule", "Labelled runs", "Precision", "Recall"],
    ...scores.map(({ kind, mode, inShadow, labelled, faulty, flagged, right }) => [
      kind ? `${kind}${inShadow ? " (in shadow)" : ""}` : mode ? `any ${mode} rule` : "any rule",
      String(labelled),
      share(right, flagged),
      share(right, faulty),
    ]),
  ]).join("\n");
}
