import { alignSteps } from "@spanreel/replay/align";
import type { Step } from "@spanreel/trace";
import type { ReactNode } from "react";
import { toStepRows } from "../steps/step-row.ts";
import { AlignedRows } from "./aligned-rows.tsx";

export interface Side {
  title: ReactNode;
  steps: readonly Step[];
}

/** Two runs, step beside step, opened at the first difference. */
export function SideBySide({ left, right }: { left: Side; right: Side }): ReactNode {
  const [leftRows, rightRows] = [left, right].map(({ steps }) =>
    toStepRows(steps).map((row) => ({ ...row, facts: "" })),
  );
  const rows = alignSteps(left.steps, right.steps).map(({ recorded, replayed, change }, index) => ({
    index,
    change,
    sides: [leftRows?.[recorded ?? -1] ?? null, rightRows?.[replayed ?? -1] ?? null],
  }));
  if (rows.length === 0) return null;
  return (
    <section
      aria-label="Side by side"
      className="card flex max-h-[calc(100dvh-6rem)] flex-col overflow-hidden"
    >
      <div className="grid shrink-0 grid-cols-2 divide-x border-b font-semibold *:flex *:flex-wrap *:items-center *:gap-2 *:px-3 *:py-2 *:wrap-anywhere">
        <h3>{left.title}</h3>
        <h3>{right.title}</h3>
      </div>
      <AlignedRows rows={rows} />
    </section>
  );
}
