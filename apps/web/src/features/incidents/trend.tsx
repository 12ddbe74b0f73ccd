import type { FailMode } from "@spanreel/trace";
import type { ReactNode } from "react";
import { MODES } from "../../ui/fail-mode.tsx";

/** A bar for each day, the latest on the right. */
export function Trend({ counts, mode }: { counts: number[]; mode: FailMode | null }): ReactNode {
  const most = Math.max(...counts, 1);
  const color = mode ? MODES[mode].color : "var(--color-danger)";
  return (
    <span
      role="img"
      aria-label={`Runs a day: ${counts.join(", ")}`}
      className="flex h-7 w-22 items-end gap-px"
    >
      {counts.map((count, day) => (
        <span
          key={day}
          className="min-h-0.5 flex-1 bg-line"
          style={count > 0 ? { height: `${(100 * count) / most}%`, background: color } : undefined}
        />
      ))}
    </span>
  );
}
