import { alignSteps } from "@spanreel/replay/align";
import { partingStep } from "@spanreel/replay/compare/contrast";
import type { Step } from "@spanreel/trace";
import type { ReactNode } from "react";
import { oneLine, previewArguments } from "../../format/preview.ts";
import { type StepRow, toStepRows } from "../steps/step-row.ts";
import { range } from "../trace/transcript/pages.ts";
import { AlignedRows } from "./aligned-rows.tsx";

export interface Side {
  title: ReactNode;
  steps: readonly Step[];
}

interface Props {
  left: Side;
  right: Side;
  /** The index of the step at which they part, or null for none, where a replay's verdict has settled that. */
  parting?: number | null;
}

/** Two runs, step beside step, opened at the first difference. */
export function SideBySide({
  left,
  right,
  parting = partingStep(left.steps, right.steps),
}: Props): ReactNode {
  const [leftRows, rightRows] = [left, right].map(({ steps }) =>
    toStepRows(steps).map((row) => ({ ...row, facts: "", ...askedIn(steps[row.index]) })),
  );
  // Up to there they are step for step, whatever else could be matched further on.
  const alike = parting ?? Math.min(left.steps.length, right.steps.length);
  const aligned = [
    ...range(0, alike).map((at) => ({ recorded: at, replayed: at, change: "same" as const })),
    ...alignSteps(left.steps.slice(alike), right.steps.slice(alike)).map(
      ({ recorded, replayed, change }) => ({
        recorded: recorded === null ? null : recorded + alike,
        replayed: replayed === null ? null : replayed + alike,
        change,
      }),
    ),
  ];
  const rows = aligned.map(({ recorded, replayed, change }, index) => ({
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
      <AlignedRows rows={rows} first={parting ?? -1} />
    </section>
  );
}

/** Two model calls may differ only in the tools that they ask for, which a transcript leaves to the steps below. */
function askedIn(step: Step | undefined): Pick<StepRow, "asked"> {
  if (step?.type !== "model" || step.calls.length === 0) return {};
  return {
    asked: oneLine(
      step.calls.map(({ name, arguments: values }) => `${name}(${previewArguments(values)})`).join(", "),
      240,
    ),
  };
}
