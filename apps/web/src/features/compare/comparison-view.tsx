import type { Comparison } from "@spanreel/replay/compare/comparison";
import type { Figures } from "@spanreel/replay/compare/figures";
import { figureRows } from "@spanreel/replay/reports/figure-rows";
import type { Rate } from "@spanreel/replay/statistics/intervals";
import { FAIL_MODES } from "@spanreel/trace";
import type { ReactNode } from "react";
import { formatPercent } from "../../format/numbers.ts";
import { MODES, ModeIcon } from "../../ui/fail-mode.tsx";
import { Panel, PanelNote } from "../../ui/panel.tsx";
import { FlippedCases, type LinkToRuns, UndecidedCases } from "./case-lists.tsx";
import { CostChart } from "./cost-chart.tsx";

const COLORS = {
  better: "var(--color-pass)",
  worse: "var(--color-danger)",
  inconclusive: "var(--color-edge)",
};

export function ComparisonView({
  comparison,
  linkTo,
}: {
  comparison: Comparison;
  linkTo: LinkToRuns;
}): ReactNode {
  const { verdict, message, baseline, challenger, flipped, undecided = [], cases } = comparison;
  const sides = [baseline, challenger];
  const sentence = (
    <p
      className="card border-l-3 p-3 text-[0.9375rem]/6 font-medium wrap-anywhere"
      style={{ borderLeftColor: COLORS[verdict] }}
    >
      {message}
    </p>
  );
  if (cases === 0 || sides.some(({ passRate }) => passRate.n === 0))
    return (
      <>
        {sentence}
        <UndecidedCases cases={undecided} linkTo={linkTo} />
      </>
    );
  const points = sides.flatMap(({ name, costUsd, runs, passRate }) =>
    costUsd === null ? [] : { name, cost: costUsd / runs, passRate: passRate.value },
  );
  return (
    <>
      {sentence}
      <div className="grid items-start gap-3 lg:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <Panel title="Rates" aside="With 95% intervals">
            <div className="space-y-3 px-3 pb-3">
              <Rates
                label="Pass rate"
                sides={sides}
                color="var(--color-ink)"
                rateOf={(side) => side.passRate}
              />
              {FAIL_MODES.map((mode) => (
                <Rates
                  key={mode}
                  label={
                    <>
                      <ModeIcon mode={mode} /> {MODES[mode].label}
                    </>
                  }
                  sides={sides}
                  color={MODES[mode].color}
                  rateOf={(side) => side.modeRates[mode]}
                />
              ))}
            </div>
          </Panel>
          <Panel title="Cost against pass rate">
            {points.length === 2 ? (
              <CostChart points={points} />
            ) : (
              <PanelNote>Some of these runs are unpriced.</PanelNote>
            )}
          </Panel>
        </div>
        <div className="min-w-0 space-y-3">
          <FlippedCases cases={flipped} linkTo={linkTo} />
          <UndecidedCases cases={undecided} linkTo={linkTo} />
          <Panel title="Figures">
            <table className="data-table table-fixed">
              <thead>
                <tr>
                  <td className="border-0!" />
                  <th className="truncate text-right">{baseline.name}</th>
                  <th className="truncate text-right">{challenger.name}</th>
                </tr>
              </thead>
              <tbody>
                {figureRows(...sides)
                  .filter(([, was]) => !was?.includes(" to "))
                  .map(([label, was, now]) => (
                    <tr key={label} className="*:py-1!">
                      <td className="text-muted">{label}</td>
                      <td className="text-right">{was}</td>
                      <td className="text-right">{now}</td>
                    </tr>
                  ))}
              </tbody>
            </table>
          </Panel>
        </div>
      </div>
    </>
  );
}

function Rates({
  label,
  sides,
  color,
  rateOf,
}: {
  label: ReactNode;
  sides: Figures[];
  color: string;
  rateOf: (side: Figures) => Rate;
}): ReactNode {
  return (
    <div>
      <h3 className="flex items-center gap-1.5 font-medium">{label}</h3>
      {sides.map((side) => {
        const { value, low, high } = rateOf(side);
        return (
          <div key={side.name} className="flex flex-wrap items-center gap-x-3 text-xs/5 tabular-nums">
            <span className="w-full truncate text-muted md:w-40" title={side.name}>
              {side.name}
            </span>
            <span className="relative h-4 flex-1 border-x">
              <span
                className="absolute top-1.5 h-1 rounded-full opacity-35"
                style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%`, background: color }}
              />
              <span
                className="absolute top-1 -ml-1 size-2 rounded-full"
                style={{ left: `${value * 100}%`, background: color }}
              />
            </span>
            <span className="w-38 shrink-0 text-right">
              {formatPercent(value)}{" "}
              <span className="text-muted">
                ({formatPercent(low)}–{formatPercent(high)})
              </span>
            </span>
          </div>
        );
      })}
    </div>
  );
}
