import type { Outcome } from "@spanreel/trace";
import { Flag } from "lucide-react";
import type { ReactNode } from "react";

export const OUTCOME_LABELS: Record<Outcome, string> = {
  answered: "Answered",
  unfinished: "Unfinished",
  "gave-up": "Gave up",
};

export const OUTCOME_COLORS: Record<Outcome, string> = {
  answered: "var(--color-bar)",
  unfinished: "var(--color-danger)",
  "gave-up": "var(--color-ink)",
};

/** An unfinished run needs no badge of its own, since its status already says why it ended. */
export function GaveUpBadge(): ReactNode {
  return (
    <span
      className="badge text-ink"
      title="The agent said that it could not do the task, or could only guess"
    >
      <Flag /> {OUTCOME_LABELS["gave-up"]}
    </span>
  );
}
