import type { GivenScore } from "@spanreel/store/scores/run-scores";
import type { ReactNode } from "react";
import { ScoreBadge } from "./score-badges.tsx";

/** The scores that one run was given, each with its comment. */
export function ScoreList({ scores }: { scores: Omit<GivenScore, "traceId">[] }): ReactNode {
  if (scores.length === 0) return null;
  return (
    <ul aria-label="Feedback" className="flex flex-wrap gap-x-3 gap-y-1">
      {scores.map(({ name, value, comment }) => (
        <li key={name} className="min-w-0 wrap-anywhere">
          <ScoreBadge name={name} value={value} />{" "}
          {comment && <q className="whitespace-pre-wrap">{comment}</q>}
        </li>
      ))}
    </ul>
  );
}
