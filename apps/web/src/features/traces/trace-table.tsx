import type { TraceSort } from "@spanreel/store/summaries/list";
import type { ListedTrace } from "@spanreel/store/summaries/read";
import type { Summary } from "@spanreel/trace";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { formatCompact, formatCost, formatCount, formatDuration } from "../../format/numbers.ts";
import { oneLine } from "../../format/preview.ts";
import { Link } from "../../ui/link.tsx";
import { DemoBadge, RunBadges } from "../../ui/run-badges.tsx";
import { Time, ZoneName } from "../../ui/time.tsx";
import type { ListQuery } from "./list-query.ts";
import { titleOf, tokensOf, usedOf, whatWentWrong } from "./summary-text.ts";

const FIGURES: { sort: TraceSort; label: string; show: (summary: Summary) => string }[] = [
  { sort: "toolCalls", label: "Calls", show: (summary) => formatCount(summary.toolCalls) },
  { sort: "tokens", label: "Tokens", show: (summary) => formatCompact(tokensOf(summary)) },
  { sort: "cost", label: "Cost", show: (summary) => formatCost(summary.costUsd) },
  { sort: "duration", label: "Duration", show: (summary) => formatDuration(summary.durationMs) },
];

export function TraceTable({ traces, query }: { traces: ListedTrace[]; query: ListQuery }): ReactNode {
  return (
    <div className="card overflow-hidden">
      <table aria-label="Traces" className="data-table table-fixed">
        <thead>
          <tr>
            <th className="w-36 max-md:hidden">Result</th>
            <th>Task and diagnosis</th>
            <th className="w-48 max-xl:hidden">Agent and model</th>
            {FIGURES.map(({ sort, label }) => (
              <SortHeader key={sort} sort={sort} query={query} className="w-21 max-lg:hidden">
                {label}
              </SortHeader>
            ))}
            <SortHeader sort="time" query={query} className="w-40 max-md:hidden">
              Time, <ZoneName />
            </SortHeader>
          </tr>
        </thead>
        <tbody>
          {traces.map((trace) => (
            <Row key={trace.summary.id} trace={trace} query={query} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({
  trace: { summary, time, markedWrong },
  query,
}: {
  trace: ListedTrace;
  query: ListQuery;
}): ReactNode {
  const badges = <RunBadges summary={summary} markedWrong={markedWrong} />;
  return (
    <tr className="align-top">
      <td className="max-md:hidden">{badges}</td>
      <td>
        <div className="flex items-center gap-2">
          <Link href={href(`/traces/${summary.id}`, query.params)} className="row-link truncate font-medium">
            {titleOf(summary)}
          </Link>
          {summary.demo && <DemoBadge model={summary.model} />}
        </div>
        <p className="truncate text-muted">{oneLine(whatWentWrong(summary) ?? summary.answer ?? "", 240)}</p>
        <div className="mt-1 flex items-start justify-between gap-2 text-muted md:hidden">
          {badges} <Time at={time} />
        </div>
      </td>
      <td className="max-xl:hidden">
        <p className="truncate">{summary.agent}</p>
        <p className="truncate text-muted">
          {summary.byModel?.map(({ model }) => model).join(", ") ?? summary.model}
        </p>
      </td>
      {FIGURES.map(({ sort, show }) => (
        <td key={sort} className="whitespace-nowrap text-right text-muted max-lg:hidden">
          {show(usedOf(summary, query.filters.model))}
        </td>
      ))}
      <td className="text-right text-muted max-md:hidden">
        <Time at={time} style="second" />
        <p className="truncate text-xs/5">
          {summary.userId ?? (summary.startedAt === null && "when imported")}
        </p>
      </td>
    </tr>
  );
}

interface SortHeaderProps {
  sort: TraceSort;
  query: ListQuery;
  className: string;
  children: ReactNode;
}

function SortHeader({ sort, query, className, children }: SortHeaderProps): ReactNode {
  const order = query.sort === sort ? query.order : null;
  return (
    <th className={className} aria-sort={order ? `${order}ending` : undefined}>
      <Link
        href={href("/traces", { ...query.params, sort, order: order === "desc" ? "asc" : null })}
        className="flex items-center justify-end gap-1 hover:text-ink"
      >
        {order === "asc" && <ArrowUp />}
        {order === "desc" && <ArrowDown />}
        <span className="truncate">{children}</span>
      </Link>
    </th>
  );
}
