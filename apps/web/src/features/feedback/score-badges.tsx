import type { ScoreValue } from "@spanreel/store/scores/score";
import type { ScoreTally } from "@spanreel/store/views/scores";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount, formatScore } from "../../format/numbers.ts";
import { isThumbs } from "./thumbs.ts";

function Thumb({ isUp, children }: { isUp: boolean; children?: ReactNode }): ReactNode {
  return (
    <span className={isUp ? "badge text-pass" : "badge text-danger"}>
      {isUp ? <ThumbsUp /> : <ThumbsDown />}
      <span className={children ? "sr-only" : undefined}>Thumbs {isUp ? "up" : "down"}</span> {children}
    </span>
  );
}

function Named({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <span className="badge max-w-full font-normal text-muted" title={name}>
      <span className="truncate">
        {name} <span className="font-medium text-ink">{children}</span>
      </span>
    </span>
  );
}

export function ScoreBadge({ name, value }: { name: string; value: ScoreValue }): ReactNode {
  if (name === "thumbs" && typeof value === "boolean") return <Thumb isUp={value} />;
  return <Named name={name}>{String(value)}</Named>;
}

const MOST_TALLIES = 4;

/** The scores of several runs in brief: thumbs and categories are counted, and numbers averaged. */
export function ScoreTallies({ tallies }: { tallies: ScoreTally[] }): ReactNode {
  const thumbs = tallies.filter(({ name, isShare }) => isThumbs(name) && isShare);
  const given = thumbs.reduce((sum, { runs }) => sum + runs, 0);
  const up = Math.round(thumbs.reduce((sum, { runs, mean }) => sum + runs * (mean ?? 0), 0));
  const others = tallies
    .filter((tally) => !thumbs.includes(tally))
    .sort((a, b) => a.name.localeCompare(b.name));
  return (
    <span className="flex flex-wrap gap-1">
      {up > 0 && <Thumb isUp>{formatCount(up)}</Thumb>}
      {given > up && <Thumb isUp={false}>{formatCount(given - up)}</Thumb>}
      {others.slice(0, MOST_TALLIES).map(({ name, category, mean, runs }) => (
        <Named key={`${name} ${category}`} name={name.replace(/^conversation\./, "")}>
          {category === null ? formatScore(mean ?? 0) : `${category}${runs > 1 ? ` ×${runs}` : ""}`}
        </Named>
      ))}
    </span>
  );
}
