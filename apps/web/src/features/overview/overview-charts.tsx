"use client";

import type { Overview } from "@spanreel/store/views/overview";
import { FAIL_MODES, OUTCOMES } from "@spanreel/trace/finding";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { useNavigation } from "../../data/use-navigation.ts";
import { formatTime } from "../../format/time.ts";
import { Chart, Legend, type Mark, type Series } from "../../ui/chart.tsx";
import { MODES, ModeIcon } from "../../ui/fail-mode.tsx";
import { OUTCOME_COLORS, OUTCOME_LABELS } from "../../ui/outcome.tsx";
import { Panel, PanelNote } from "../../ui/panel.tsx";
import { useZone } from "../../ui/use-zone.ts";
import { marksIn } from "../releases/marks.ts";

type Figures = Overview["series"][number];
type Point = { at: number; figures: Figures | undefined };

const series = (label: string, color: string, value: (figures: Figures) => number | null): Series<Point> => ({
  label,
  color,
  value: ({ figures }): number | null => (figures ? value(figures) : null),
});

const CHARTS = [
  {
    title: "Runs",
    shape: "bars",
    unit: "count",
    query: {},
    series: [
      series("Not flagged", "var(--color-bar)", (f) => f.runs - f.flagged),
      series("Flagged", "var(--color-danger)", (f) => f.flagged),
    ],
  },
  {
    title: "Outcomes",
    shape: "bars",
    unit: "count",
    query: {},
    series: OUTCOMES.map((outcome) =>
      series(OUTCOME_LABELS[outcome], OUTCOME_COLORS[outcome], (f) => f.outcomes[outcome] ?? 0),
    ),
  },
  {
    title: "Fail modes, as a share of runs",
    shape: "lines",
    unit: "percent",
    query: { mode: "any" },
    series: FAIL_MODES.map((mode) => ({
      ...series(MODES[mode].label, MODES[mode].color, (f) => f[mode] / f.runs),
      icon: <ModeIcon mode={mode} />,
    })),
  },
  {
    title: "Cost",
    shape: "bars",
    unit: "usd",
    query: { sort: "cost" },
    series: [
      series("Useful", "var(--color-bar)", (f) =>
        f.pricedRuns > 0 ? Math.max(0, f.costUsd - f.wastedCostUsd) : null,
      ),
      series("Wasted", "var(--color-danger)", (f) => f.wastedCostUsd),
    ],
  },
  {
    title: "Latency",
    shape: "lines",
    unit: "ms",
    query: { sort: "duration" },
    series: [
      series("Median", "var(--color-bar)", (f) => f.p50Ms),
      series("95th percentile", "var(--color-ink)", (f) => f.p95Ms),
    ],
  },
] as const;

interface Props extends Pick<Overview, "series" | "bucketMs"> {
  from: number;
  to: number;
  /** The page's agent, model and range, for the links. */
  filter: Query;
  marks: Mark[];
}

export function OverviewCharts({ series: known, bucketMs, from, to, filter, marks }: Props): ReactNode {
  const navigation = useNavigation();
  const zone = useZone();
  const first = Math.floor(from / bucketMs);
  const points = Array.from({ length: Math.floor(to / bucketMs) - first + 1 }, (_, n): Point => {
    const at = (first + n) * bucketMs;
    return { at, figures: known.find((figures) => figures.at === at) };
  });
  const iso = (at: number): string => new Date(at).toISOString();
  return (
    <div className="grid gap-3 md:grid-cols-2 md:*:nth-3:col-span-2">
      {CHARTS.map(({ query, series: lines, ...chart }) => (
        <Panel key={chart.title} title={chart.title} aside={<Legend series={[...lines]} />}>
          {points.some((point) => lines[0]?.value(point) !== null) ? (
            <Chart
              {...chart}
              series={[...lines]}
              points={points}
              marksAt={({ at }) => marksIn(marks, at, bucketMs)}
              tick={({ at }) =>
                formatTime(
                  at,
                  zone,
                  to - from <= 86_400_000 ? "hour" : bucketMs < 86_400_000 ? "minute" : "day",
                )
              }
              name={({ at }) => `From ${formatTime(at, zone, "minute")}`}
              onPick={({ at }) =>
                navigation.push(
                  href("/traces", { ...filter, ...query, from: iso(at), to: iso(at + bucketMs) }),
                )
              }
            />
          ) : (
            <PanelNote>No run in this range records it.</PanelNote>
          )}
        </Panel>
      ))}
    </div>
  );
}
