"use client";

import type { ReactNode } from "react";
import { CartesianGrid, LabelList, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import { formatCost, formatPercent } from "../../format/numbers.ts";
import { AXIS } from "../../ui/chart.tsx";

const CAPTION = { fill: "var(--color-muted)", fontSize: 11 };

export function CostChart({
  points,
}: {
  points: { name: string; cost: number; passRate: number }[];
}): ReactNode {
  return (
    <ScatterChart
      responsive
      aria-label="Cost against pass rate"
      style={{ width: "100%", height: 220 }}
      margin={{ top: 24, right: 60, bottom: 20, left: 4 }}
    >
      <CartesianGrid stroke="var(--color-line)" />
      <XAxis
        {...AXIS}
        type="number"
        dataKey="cost"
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
        <Scatter key={point.name} data={[point]} fill="var(--color-ink)" isAnimationActive={false}>
          <LabelList
            dataKey="name"
            position={index === 0 ? "bottom" : "top"}
            fill="var(--color-ink)"
            fontSize={11}
            width={240}
          />
        </Scatter>
      ))}
    </ScatterChart>
  );
}
