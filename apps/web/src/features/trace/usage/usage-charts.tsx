"use client";

import type { ReactNode } from "react";
import { Chart, Legend, type Series } from "../../../ui/chart.tsx";
import { Panel, PanelNote } from "../../../ui/panel.tsx";
import { useSelection } from "../use-selection.ts";
import type { UsagePoint } from "./usage-points.ts";

const TOKENS: Series<UsagePoint>[] = [
  { label: "Cached input", color: "var(--color-edge)", value: (point) => point.cachedTokens },
  { label: "Input", color: "var(--color-muted)", value: (point) => point.freshTokens },
  { label: "Output", color: "var(--color-ink)", value: (point) => point.outputTokens },
];
const FILL: Series<UsagePoint>[] = [
  { label: "Context window used", color: "var(--color-ink)", value: (point) => point.contextFill },
];
const COST: Series<UsagePoint>[] = [
  { label: "Cost", color: "var(--color-bar)", value: (point) => point.costUsd },
];

const CHARTS = [
  {
    title: "Tokens per model call",
    series: TOKENS,
    shape: "bars",
    unit: "count",
    ifNone: "This trace records no token counts.",
  },
  {
    title: "Context fill",
    series: FILL,
    shape: "lines",
    unit: "percent",
    ifNone: "It needs token counts, and a model whose context window is known.",
  },
  {
    title: "Cost per model call",
    series: COST,
    shape: "bars",
    unit: "usd",
    ifNone: "Unpriced. It needs token counts, and a price: add your own with --prices.",
  },
] as const;

export function UsageCharts({ points }: { points: UsagePoint[] }): ReactNode {
  const { selectStep } = useSelection();
  return (
    <div className="divide-y overflow-y-auto">
      {CHARTS.map(({ ifNone, ...chart }) => (
        <Panel
          key={chart.title}
          title={chart.title}
          aside={<Legend series={chart.series} />}
          className="rounded-none border-x-0 border-t-0"
        >
          {points.some((point) => chart.series[0]?.value(point) !== null) ? (
            <Chart
              {...chart}
              points={points}
              height={130}
              tick={(point) => `#${point.call}`}
              name={(point) => `Model call ${point.call}, step ${point.step + 1}`}
              onPick={(point) => selectStep(point.step)}
            />
          ) : (
            <PanelNote>{ifNone}</PanelNote>
          )}
        </Panel>
      ))}
    </div>
  );
}
