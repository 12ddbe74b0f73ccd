import type { Figures } from "@spanreel/store/views/overview";
import { FAIL_MODES, plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { formatCost, formatCount, formatDuration, formatPercent, ratio } from "../../format/numbers.ts";
import { MODES, ModeIcon } from "../../ui/fail-mode.tsx";
import { Link } from "../../ui/link.tsx";

export function Tiles({ totals, filter }: { totals: Figures; filter: Query }): ReactNode {
  const { runs, flagged, pricedRuns, costUsd, wastedCostUsd, p50Ms, p95Ms } = totals;
  const tile = (query: Query, label: ReactNode, value: string, note: string): ReactNode => (
    <Link
      key={JSON.stringify(query)}
      href={href("/traces", { ...filter, ...query })}
      className="card px-3 py-2 hover:bg-sunken max-sm:first:col-span-2"
    >
      <span className="caption flex items-center gap-1.5">{label}</span>
      <span className="block text-xl font-semibold tracking-tight tabular-nums">{value}</span>
      <span className="block text-xs text-muted">{note}</span>
    </Link>
  );
  const unpriced = runs > pricedRuns ? `, ${formatCount(runs - pricedRuns)} unpriced` : "";
  return (
    <div className="grid grid-cols-2 gap-2 sm:grid-cols-4 xl:grid-cols-7">
      {tile({}, "Runs", formatCount(runs), `${formatCount(flagged)} flagged`)}
      {FAIL_MODES.map((mode) =>
        tile(
          { mode },
          <>
            <ModeIcon mode={mode} /> {MODES[mode].label}
          </>,
          formatPercent(ratio(totals[mode], runs)),
          plural(totals[mode], "run"),
        ),
      )}
      {tile(
        { sort: "cost" },
        "Cost",
        formatCost(pricedRuns > 0 ? costUsd : null),
        pricedRuns > 0 ? `${formatCost(wastedCostUsd)} wasted${unpriced}` : "No run has a price",
      )}
      {tile(
        { sort: "duration" },
        "Median latency, roughly",
        formatDuration(p50Ms),
        p95Ms === null ? "No run has times" : `95% within ${formatDuration(p95Ms)}`,
      )}
    </div>
  );
}
