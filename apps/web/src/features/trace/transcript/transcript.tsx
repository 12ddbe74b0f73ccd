"use client";

import type { FailMode } from "@spanreel/trace";
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { formatCount } from "../../../format/numbers.ts";
import { VirtualList } from "../../../ui/virtual-list.tsx";
import { StepLine } from "../../steps/step-line.tsx";
import type { StepRow } from "../../steps/step-row.ts";
import { SelectableRow } from "../selectable-row.tsx";
import { useSelection } from "../use-selection.ts";
import type { Fold } from "./folds.ts";

export interface TranscriptData {
  rows: StepRow[];
  folds: Fold[];
  /** The fail mode that a step is evidence of, by its index. */
  modes: Record<number, FailMode>;
}

interface Props extends TranscriptData {
  /** The step whose detail is on show. */
  shown: number | null;
  matches: ReadonlySet<unknown>;
}

type Item = StepRow | Fold;

export function Transcript({ rows, folds, modes, shown, matches }: Props): ReactNode {
  const { step: picked, selectStep } = useSelection();
  const [opened, setOpened] = useState<number[]>([]);
  const items = useMemo(() => itemsOf(rows, folds, opened), [rows, folds, opened]);
  const pickedFold = folds.find((fold) => holds(fold, picked))?.start;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new pick opens its fold again
  useEffect(() => {
    if (pickedFold !== undefined) setOpened((starts) => [...starts, pickedFold]);
  }, [pickedFold, picked]);

  function toggle({ start }: Fold): void {
    setOpened(opened.includes(start) ? opened.filter((other) => other !== start) : [...opened, start]);
  }

  function renderStep(row: StepRow): ReactNode {
    const { index } = row;
    return (
      <SelectableRow
        isSelected={index === shown}
        isMatch={matches.has(index)}
        mode={modes[index]}
        className="py-1"
        onClick={() => selectStep(index)}
      >
        <span className="w-7 shrink-0 pr-1 text-right text-xs/5 text-muted tabular-nums">{index + 1}</span>
        <StepLine row={row} />
      </SelectableRow>
    );
  }

  function renderFold(fold: Fold): ReactNode {
    const isOpen = opened.includes(fold.start);
    const indexes = rows.slice(fold.start, fold.end).map((row) => row.index);
    return (
      <SelectableRow
        isSelected={!isOpen && holds(fold, shown)}
        isMatch={indexes.some((index) => matches.has(index))}
        mode={indexes.map((index) => modes[index]).find(Boolean)}
        aria-expanded={isOpen}
        className="py-1.5"
        onClick={() => toggle(fold)}
      >
        <ChevronRight className={clsx("mt-0.75 mr-1 ml-2.5 text-muted", isOpen && "rotate-90")} />
        <span className="flex min-w-0 flex-1 flex-col gap-1">
          <span className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
            <span className="badge bg-ink font-semibold text-surface">×{formatCount(fold.times)}</span>
            The same {fold.cycle.length > 1 ? "calls and results" : "call and result"}, in steps{" "}
            {fold.start + 1}–{fold.end}
          </span>
          {!isOpen &&
            fold.cycle.map(
              (index) => rows[index] && <StepLine key={index} row={{ ...rows[index], facts: "" }} />,
            )}
        </span>
      </SelectableRow>
    );
  }

  return (
    <VirtualList
      label="Transcript"
      items={items}
      keyOf={(item) => (isFold(item) ? `fold ${item.start}` : item.index)}
      rowHeight={40}
      activeIndex={items.findLastIndex((item) => (isFold(item) ? holds(item, shown) : item.index === shown))}
    >
      {(item) => (isFold(item) ? renderFold(item) : renderStep(item))}
    </VirtualList>
  );
}

function itemsOf(rows: StepRow[], folds: Fold[], opened: number[]): Item[] {
  const parts: Item[][] = [];
  let next = 0;
  for (const fold of folds) {
    parts.push(rows.slice(next, fold.start), [fold]);
    next = opened.includes(fold.start) ? fold.start : fold.end;
  }
  return [...parts, rows.slice(next)].flat();
}

function isFold(item: Item): item is Fold {
  return "cycle" in item;
}

function holds({ start, end }: Fold, step: number | null): boolean {
  return step !== null && step >= start && step < end;
}
