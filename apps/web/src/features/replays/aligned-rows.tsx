"use client";

import type { AlignedRow } from "@spanreel/replay/align";
import clsx from "clsx";
import type { ReactNode } from "react";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { StepLine } from "../steps/step-line.tsx";
import type { StepRow } from "../steps/step-row.ts";

interface Row {
  index: number;
  change: AlignedRow["change"];
  sides: (StepRow | null)[];
}

export function AlignedRows({ rows, first }: { rows: Row[]; first: number }): ReactNode {
  return (
    <VirtualList
      label="Steps"
      items={rows}
      keyOf={(row) => row.index}
      rowHeight={48}
      activeIndex={first}
      isFocusable
    >
      {({ index, change, sides: [left = null, right = null] }) => (
        <div className={clsx(index === first ? "bg-match" : change !== "same" && "bg-match/40")}>
          {index === first && (
            <p className="border-y border-edge px-3 py-0.5 text-xs font-semibold">First difference</p>
          )}
          {change !== "same" && <span className="sr-only">{change}:</span>}
          <div className="grid grid-cols-2 divide-x">
            <Cell row={left} />
            <Cell row={right} />
          </div>
        </div>
      )}
    </VirtualList>
  );
}

function Cell({ row }: { row: StepRow | null }): ReactNode {
  return (
    <div className="flex min-w-0 gap-2 overflow-hidden px-2 py-1.5 md:px-3">
      <span className="shrink-0 text-right text-xs/5 text-muted tabular-nums md:w-6">
        {row && row.index + 1}
      </span>
      {row ? <StepLine row={row} /> : <span className="text-muted">No step here</span>}
    </div>
  );
}
