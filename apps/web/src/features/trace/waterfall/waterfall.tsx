"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { formatDuration } from "../../../format/numbers.ts";
import { MODES } from "../../../ui/fail-mode.tsx";
import { VirtualList } from "../../../ui/virtual-list.tsx";
import { KindIcon } from "../../steps/kind-icon.tsx";
import { SelectableRow } from "../selectable-row.tsx";
import { useSelection } from "../use-selection.ts";
import type { SpanRow, WaterfallData } from "./span-rows.ts";

interface Props extends WaterfallData {
  /** The span whose detail is on show. */
  shown: string | null;
  matches: ReadonlySet<unknown>;
}

const INDENT_PX = 14;
/** Deeper spans line up at this depth, so that their names stay in view. */
const DEEPEST_INDENT = 12;

export function Waterfall({ rows, totalMs, shown, matches }: Props): ReactNode {
  const { selectSpan } = useSelection();
  const [closed, setClosed] = useState<string[]>([]);
  const visible = useMemo(() => visibleRows(rows, closed), [rows, closed]);

  function toggle({ id }: SpanRow): void {
    setClosed(closed.includes(id) ? closed.filter((other) => other !== id) : [...closed, id]);
  }

  return (
    <>
      <TimeAxis totalMs={totalMs} />
      <VirtualList
        label="Waterfall"
        items={visible}
        keyOf={(row) => row.id}
        rowHeight={28}
        activeIndex={visible.findIndex((row) => row.id === shown)}
      >
        {(row) => {
          const indent = Math.min(row.depth, DEEPEST_INDENT) * INDENT_PX;
          return (
            <div className="relative">
              <SelectableRow
                isSelected={row.id === shown}
                isMatch={matches.has(row.id)}
                mode={row.mode}
                className="h-7 items-center"
                onClick={() => selectSpan(row.id)}
              >
                <span
                  className="flex min-w-0 flex-1 items-center gap-1.5"
                  style={{ paddingLeft: indent + 20 }}
                >
                  <KindIcon kind={row.kind} className={row.failed ? "text-danger" : "text-muted"} />
                  <span
                    className={clsx(
                      "truncate",
                      row.failed && "text-danger",
                      row.kind === "iteration" && "text-muted",
                      (row.kind === "agent" || row.kind === "subtask") && "font-semibold",
                    )}
                  >
                    {row.name}
                  </span>
                </span>
                {totalMs !== null && <Bar row={row} totalMs={totalMs} />}
              </SelectableRow>
              {row.descendants > 0 && (
                <button
                  type="button"
                  aria-label={`Spans under ${row.name}`}
                  aria-expanded={!closed.includes(row.id)}
                  className="absolute top-0.5 flex size-6 items-center justify-center text-muted hover:text-ink"
                  style={{ left: indent + 24 }}
                  onClick={() => toggle(row)}
                >
                  <ChevronRight className={clsx(!closed.includes(row.id) && "rotate-90")} />
                </button>
              )}
            </div>
          );
        }}
      </VirtualList>
    </>
  );
}

function visibleRows(rows: SpanRow[], closed: string[]): SpanRow[] {
  let hiddenUntil = 0;
  return rows.filter((row, index) => {
    if (index < hiddenUntil) return false;
    if (closed.includes(row.id)) hiddenUntil = index + 1 + row.descendants;
    return true;
  });
}

function TimeAxis({ totalMs }: { totalMs: number | null }): ReactNode {
  return (
    <div className="flex h-7 shrink-0 items-center border-b pr-3 text-xs text-muted tabular-nums">
      {totalMs === null ? (
        <span className="pl-3">This trace has no times, so only the order of its spans is shown.</span>
      ) : (
        <span className="ml-auto flex w-2/5 justify-between pl-16 md:w-1/2">
          <span>0</span>
          <span className="max-md:hidden">{formatDuration(totalMs / 2)}</span>
          <span>{formatDuration(totalMs)}</span>
        </span>
      )}
    </div>
  );
}

function Bar({ row, totalMs }: { row: SpanRow; totalMs: number }): ReactNode {
  const { time, mode, failed, descendants, kind } = row;
  const percent = (ms: number): string => `${(100 * ms) / (totalMs || 1)}%`;
  return (
    <span className="flex w-2/5 shrink-0 items-center md:w-1/2">
      <span className="w-16 shrink-0 truncate pr-2 text-right text-xs text-muted tabular-nums">
        {time && formatDuration(time[1])}
      </span>
      <span className="flex h-7 flex-1 items-center border-x">
        {time && (
          <span
            className={clsx(
              "min-w-0.5 rounded-xs",
              descendants > 0 ? "h-1" : "h-3",
              failed ? "bg-danger" : kind === "model" ? "bg-muted" : "bg-bar",
            )}
            style={{
              marginLeft: percent(time[0]),
              width: percent(time[1]),
              background: mode && MODES[mode].color,
            }}
          />
        )}
      </span>
    </span>
  );
}
