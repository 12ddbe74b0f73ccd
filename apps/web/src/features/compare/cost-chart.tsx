"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import { formatCost, formatPercent } from "../../format/numbers.ts";
import { AXIS } from "../../ui/chart.tsx";

const CAPTION = { fill: "var(--color-muted)", fontSize: 11 };
const MARKS = [
  { sign: "□", point: { shape: "square", fill: "none", stroke: "var(--color-ink)", strokeWidth: 1.5 } },
  { sign: "●", point: { shape: "circle", fill: "var(--color-ink)" } },
] as const;

export function CostChart({
  points,
}: {
  points: { name: string; cost: number; passRate: number }[];
}): ReactNode {
  return (
    <>
      <ScatterChart
        responsive
        aria-label="Cost against pass rate"
        style={{ width: "100%", height: 220 }}
        margin={{ top: 12, right: 32, bottom: 20, left: 4 }}
      >
        <CartesianGrid stroke="var(--color-line)" />
        <XAxis
          {...AXIS}
          type="number"
          dataKey="cost"
          minTickGap={16}
          tickFormatter={(cost) => formatCost(cost)}
          label={{ value: "Cost per run", position: "bottom", offset: 0, ...CAPTION }}
        />
        <YAxis
          {...AXIS}
          type="number"
          dataKey="passRate"
          domain={[0, 1]}
          tickFormatter={(rate) => formatPercent(rate)}
          label={{ value: "Pass rate", angle: -90, position: "insideLeft", ...CAPTION }}
        />
        {points.map((point, index) => (
          <Scatter key={point.name} data={[point]} {...MARKS[index]?.point} isAnimationActive={false} />
        ))}
      </ScatterChart>
      {/* Names beside the points would overlap whenever the two sides are close. */}
      <ul className="space-y-0.5 px-3 pb-3 text-xs tabular-nums">
        {points.map(({ name, cost, passRate }, index) => (
          <li key={name} className="wrap-anywhere">
            <span aria-hidden>{MARKS[index]?.sign}</span> {name}{" "}
            <span className="text-muted">
              passes {formatPercent(passRate)} at {formatCost(cost)} a run
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}
