import { type Tally, VERDICTS, type Verdict } from "@spanreel/replay/result";
import { Check, CircleAlert, CircleDot, Clock, GitFork, type LucideIcon, Shuffle, X } from "lucide-react";
import type { ReactNode } from "react";

const LOOKS: Record<Verdict, { icon: LucideIcon; color: string; meaning: string }> = {
  error: { icon: CircleAlert, color: "text-danger", meaning: "The case could not be played" },
  failed: { icon: X, color: "text-danger", meaning: "It differs, or fails an expectation" },
  flaky: { icon: Shuffle, color: "text-danger", meaning: "Some trials passed and some failed" },
  diverged: { icon: GitFork, color: "text-ink", meaning: "It left the recording, so it proves nothing" },
  stale: { icon: Clock, color: "text-ink", meaning: "The prompt has changed since the recording" },
  known: { icon: CircleDot, color: "text-muted", meaning: "A known failure, still as recorded" },
  passed: { icon: Check, color: "text-pass", meaning: "It meets its expectations" },
};

export function VerdictIcon({ verdict }: { verdict: string }): ReactNode {
  const { icon: Icon, color } = LOOKS[verdict as Verdict];
  return <Icon className={color} />;
}

export function VerdictBadge({ verdict, count }: { verdict: string; count?: number }): ReactNode {
  const { color, meaning } = LOOKS[verdict as Verdict];
  return (
    <span className={`badge ${color}`} title={meaning}>
      <VerdictIcon verdict={verdict} /> {count} {verdict}
    </span>
  );
}

export function TallyBadges({ tally }: { tally: Tally }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {VERDICTS.filter((verdict) => tally[verdict] > 0).map((verdict) => (
        <VerdictBadge key={verdict} verdict={verdict} count={tally[verdict]} />
      ))}
    </span>
  );
}
