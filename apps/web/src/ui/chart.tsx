"use client";

import type { ReactNode } from "react";
import {
  Area,
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { formatCompact, formatCost, formatDuration, formatPercent, formatScore } from "../format/numbers.ts";

export interface Series<Point> {
  label: string;
  color: string;
  value: (point: Point) => number | null;
  /** Takes the place of the legend's swatch. */
  icon?: ReactNode;
}

/** Something that happened at a time, such as a release. */
export interface Mark {
  at: number;
  /** A word for the chart, and the whole of it for the tooltip. */
  label: string;
  meaning: string;
}

interface Props<Point> {
  title: string;
  points: Point[];
  series: Series<Point>[];
  /** Bars are stacked. */
  shape: "bars" | "lines";
  unit: keyof typeof FORMATS;
  tick: (point: Point) => string;
  /** A point's full name, for its tooltip. */
  name: (point: Point) => string;
  onPick: (point: Point) => void;
  marksAt?: (point: Point) => Mark[];
  height?: number;
}

const FORMATS = {
  count: formatCompact,
  percent: formatPercent,
  usd: formatCost,
  ms: formatDuration,
  score: formatScore,
};
/** Past this many, bars are too thin to see and too many to draw, and become one area. */
const MOST_BARS = 200;

export const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
export const TOOLTIP = {
  isAnimationActive: false,
  separator: ": ",
  cursor: { stroke: "var(--color-edge)" },
  itemStyle: { color: "var(--color-ink)", padding: 0 },
  labelStyle: { fontWeight: 600, maxWidth: 240, whiteSpace: "normal" },
  contentStyle: {
    background: "var(--color-surface)",
    borderColor: "var(--color-edge)",
    borderRadius: 6,
    fontSize: 12,
  },
};

export function Chart<Point>({
  title,
  points,
  series,
  shape,
  unit,
  tick,
  name,
  onPick,
  marksAt = () => [],
  height = 170,
}: Props<Point>): ReactNode {
  const format = FORMATS[unit];
  function pick(index: unknown): void {
    const point = index === null ? undefined : points[Number(index)];
    if (point) onPick(point);
  }
  return (
    <ComposedChart
      responsive
      aria-label={title}
      data={points.map((point, index) => ({ point, index }))}
      style={{ width: "100%", height, cursor: "pointer" }}
      margin={{
        top: points.some((point) => marksAt(point).length > 0) ? 18 : 8,
        right: 32,
        bottom: 4,
        left: 0,
      }}
      onClick={({ activeTooltipIndex }) => pick(activeTooltipIndex)}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...AXIS}
        dataKey="index"
        height={22}
        minTickGap={36}
        tickFormatter={(index) => (points[index] ? tick(points[index]) : "")}
      />
      <YAxis
        {...AXIS}
        width={60}
        tickCount={4}
        {...(unit === "percent" && shareAxis(points, series))}
        niceTicks="snap125"
        allowDecimals={unit !== "count"}
        tickFormatter={(value) => format(value)}
      />
      <Tooltip
        {...TOOLTIP}
        formatter={(value) => format(Number(value))}
        labelFormatter={(_, [item]) =>
          item &&
          [
            name(item.payload.point),
            ...marksAt(item.payload.point).map(({ meaning }) => `new: ${meaning}`),
          ].join(" · ")
        }
      />
      {points.map((point, index) => {
        const value = marksAt(point)
          .map(({ label }) => label)
          .join(", ")
          .replace(/(?<=^.{15}).{2,}/su, "…");
        const label = { value, position: "top", fontSize: 11, fill: "var(--color-ink)" } as const;
        return (
          value && (
            <ReferenceLine
              key={index}
              x={index}
              stroke="var(--color-muted)"
              strokeDasharray="3 3"
              label={label}
            />
          )
        );
      })}
      {series.map(({ label, color, value }) => {
        const shared = {
          name: label,
          dataKey: ({ point }: { point: Point }) => value(point),
          isAnimationActive: false,
        };
        const isDense = points.length > MOST_BARS;
        if (shape === "lines") {
          const dot = !isDense && { r: 2, fill: color };
          return <Line key={label} {...shared} stroke={color} strokeWidth={1.5} dot={dot} />;
        }
        if (isDense)
          return (
            <Area
              key={label}
              {...shared}
              stackId="all"
              type="step"
              stroke="none"
              fill={color}
              fillOpacity={1}
            />
          );
        return <Bar key={label} {...shared} stackId="all" fill={color} maxBarSize={28} />;
      })}
    </ComposedChart>
  );
}

/** Left to itself, an axis of shares that are all zero would count to 300%. */
function shareAxis<Point>(points: Point[], series: Series<Point>[]): { domain: number[]; ticks: number[] } {
  const fitsUnder = (top: number): boolean =>
    points.every((point) => series.every(({ value }) => (value(point) ?? 0) <= top));
  const top = [0.02, 0.1, 0.2, 0.5].find(fitsUnder) ?? 1;
  return { domain: [0, top], ticks: [0, top / 2, top] };
}

export function Legend<Point>({ series }: { series: Series<Point>[] }): ReactNode {
  return series.map(({ label, color, icon }) => (
    <span key={label} className="flex items-center gap-1">
      {icon ?? <span className="size-2 rounded-xs" style={{ background: color }} />} {label}
    </span>
  ));
}
