"use client";

import type { FailMode } from "@spanreel/trace";
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { formatCount } from "../../../format/numbers.ts";
import { ErrorMessage } from "../../../ui/notice.tsx";
import { VirtualList } from "../../../ui/virtual-list.tsx";
import { StepLine } from "../../steps/step-line.tsx";
import type { StepRow } from "../../steps/step-row.ts";
import { SelectableRow } from "../selectable-row.tsx";
import { useSelection } from "../use-selection.ts";
import type { Fold } from "./folds.ts";
import { range } from "./pages.ts";
import { type PagedRows, usePagedRows } from "./use-paged-rows.ts";

export interface TranscriptData {
  stepCount: number;
  firstPage: StepRow[];
  folds: Fold[];
  /** The fail mode that a step is evidence of, by its index. */
  modes: Record<number, FailMode>;
}

interface Props extends TranscriptData {
  /** Where the further pages are. */
  url: string;
  /** The step whose detail is on show. */
  shown: number | null;
  matches: ReadonlySet<unknown>;
}

/** A step's index, or a fold. */
type Item = number | Fold;

export function Transcript({ stepCount, firstPage, folds, modes, url, shown, matches }: Props): ReactNode {
  const { step: picked, selectStep } = useSelection();
  const [opened, setOpened] = useState<number[]>([]);
  const items = useMemo(() => itemsOf(stepCount, folds, opened), [stepCount, folds, opened]);
  const rows = usePagedRows(firstPage, url);
  const { want } = rows;
  useEffect(() => {
    if (shown !== null) want(shown);
  }, [want, shown]);
  // Rows change their height as they come, so the list waits for them before it scrolls.
  const active = shown !== null && rows.hasPageOf(shown) ? shown : null;
  const pickedFold = folds.find((fold) => holds(fold, picked))?.start;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new pick opens its fold again
  useEffect(() => {
    if (pickedFold !== undefined) setOpened((starts) => [...starts, pickedFold]);
  }, [pickedFold, picked]);

  function toggle({ start }: Fold): void {
    setOpened(opened.includes(start) ? opened.filter((other) => other !== start) : [...opened, start]);
  }

  function renderStep(index: number): ReactNode {
    return (
      <SelectableRow
        isSelected={index === shown}
        isMatch={matches.has(index)}
        mode={modes[index]}
        className="py-1"
        onClick={() => selectStep(index)}
      >
        <span className="min-w-7 shrink-0 pr-1 text-right text-xs/5 text-muted tabular-nums">
          {index + 1}
        </span>
        <PagedLine rows={rows} index={index} />
      </SelectableRow>
    );
  }

  function renderFold(fold: Fold): ReactNode {
    const isOpen = opened.includes(fold.start);
    const indexes = range(fold.start, fold.end);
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
          {!isOpen && fold.cycle.map((index) => <PagedLine key={index} rows={rows} index={index} isBrief />)}
        </span>
      </SelectableRow>
    );
  }

  return (
    <>
      {rows.error && (
        <div className="border-b px-3 py-2">
          <ErrorMessage>{rows.error}</ErrorMessage>
        </div>
      )}
      <VirtualList
        label="Transcript"
        items={items}
        keyOf={(item) => (isFold(item) ? `fold ${item.start}` : item)}
        rowHeight={40}
        activeIndex={items.findLastIndex((item) => holds(item, active))}
      >
        {(item) => (isFold(item) ? renderFold(item) : renderStep(item))}
      </VirtualList>
    </>
  );
}

function PagedLine({
  rows,
  index,
  isBrief,
}: {
  rows: PagedRows;
  index: number;
  isBrief?: boolean;
}): ReactNode {
  const { at, want, error } = rows;
  useEffect(() => {
    want(index);
  }, [want, index]);
  const row = at(index);
  if (row) return <StepLine row={isBrief ? { ...row, facts: "" } : row} />;
  return <span className="h-8 text-muted">{error ? "Not loaded" : "Loading…"}</span>;
}

function itemsOf(stepCount: number, folds: Fold[], opened: number[]): Item[] {
  const parts: Item[][] = [];
  let next = 0;
  for (const fold of folds) {
    parts.push(range(next, fold.start), [fold]);
    next = opened.includes(fold.start) ? fold.start : fold.end;
  }
  return [...parts, range(next, stepCount)].flat();
}

function isFold(item: Item): item is Fold {
  return typeof item !== "number";
}

function holds(item: Item, step: number | null): boolean {
  return isFold(item) ? step !== null && step >= item.start && step < item.end : item === step;
}
