import { changesAmong, listReleases } from "@spanreel/store/releases/list";
import { listTraces } from "@spanreel/store/summaries/list";
import { countTraces } from "@spanreel/store/views/count-traces";
import { listFacets } from "@spanreel/store/views/facets";
import { listIncidents } from "@spanreel/store/views/incidents";
import { getOverview } from "@spanreel/store/views/overview";
import { plural } from "@spanreel/trace";
import { CalendarOff } from "lucide-react";
import type { ReactNode } from "react";
import { AutoRefresh } from "../data/auto-refresh.tsx";
import { href, type PageProps, single } from "../data/params.ts";
import { currentProject } from "../data/project.ts";
import { FirstUse } from "../features/first-use/first-use.tsx";
import { IncidentTable } from "../features/incidents/incident-table.tsx";
import { OverviewCharts } from "../features/overview/overview-charts.tsx";
import { OverviewFilters } from "../features/overview/overview-filters.tsx";
import { rangeOf, startOf } from "../features/overview/ranges.ts";
import { Ranking } from "../features/overview/ranking.tsx";
import { Tiles } from "../features/overview/tiles.tsx";
import { LatestReleases } from "../features/releases/latest-releases.tsx";
import { marksOf } from "../features/releases/marks.ts";
import { DemoNotice } from "../features/traces/demo-notice.tsx";
import { formatCount, formatPercent } from "../format/numbers.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Link } from "../ui/link.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { Panel, PanelNote } from "../ui/panel.tsx";

export default async function OverviewPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const who = { agent: single(search.agent), model: single(search.model) };
  const range = rangeOf(single(search.range));
  const from = startOf(range);
  const [{ totals, series, bucketMs, tools, guards, heals }, incidents, facets, demoCount, releases] =
    await Promise.all([
      getOverview(store, project, { ...who, from }),
      listIncidents(store, project, { ...who, from, status: "open", limit: 5 }),
      listFacets(store, project),
      countTraces(store, project, { demo: true }),
      listReleases(store, project, who.agent),
    ]);
  if (totals.runs === 0 && (await listTraces(store, project, { limit: 1 })).traces.length === 0)
    return <FirstUse />;

  const filter = { ...who, range };
  const changes = changesAmong(releases).filter(({ firstSeen }) => !from || firstSeen >= from);
  const linkBy =
    (name: string) =>
    (tally: { name: string }): string =>
      href("/traces", { ...filter, [name]: tally.name });
  return (
    <>
      <PageHeader title="Overview">
        <OverviewFilters facets={facets} />
      </PageHeader>
      <DemoNotice count={demoCount} />
      {totals.runs === 0 ? (
        <EmptyState icon={CalendarOff} title="No run in this range">
          <p>
            Runs count at the time that they started.{" "}
            <Link href="/?range=all" className="link">
              Show all time
            </Link>
            .
          </p>
        </EmptyState>
      ) : (
        <>
          <Tiles totals={totals} filter={filter} />
          <LatestReleases changes={changes} />
          <Panel
            title="Top incidents"
            aside={
              <Link href={href("/incidents", filter)} className="link">
                All incidents
              </Link>
            }
          >
            {incidents.length > 0 ? (
              <IncidentTable incidents={incidents} within={{ model: who.model, range }} />
            ) : (
              <PanelNote>No open incident in this range.</PanelNote>
            )}
          </Panel>
          <OverviewCharts
            series={series}
            bucketMs={bucketMs}
            from={Number(from ?? series[0]?.at)}
            to={Date.now()}
            filter={filter}
            marks={marksOf(changes)}
          />
          <div className="grid gap-3 lg:grid-cols-3">
            <Ranking
              title="Tools by error rate"
              note="Few calls rank lower"
              tallies={tools}
              ifNone="No tool was called."
              linkOf={linkBy("tool")}
              shareOf={({ bad, total }) => bad / total}
              figureOf={({ bad, total }) => `${formatPercent(bad / total)} of ${plural(total, "call")}`}
            />
            <Ranking
              title="Guard rejections by rule"
              tallies={guards}
              ifNone="No guard rejected a call."
              linkOf={linkBy("guard")}
              shareOf={({ total }) => total / (guards[0]?.total ?? 1)}
              figureOf={({ total }) => formatCount(total)}
            />
            <Ranking
              title="Healed, by error class"
              tallies={heals}
              ifNone="The healer had nothing to do."
              linkOf={linkBy("heal")}
              shareOf={({ bad, total }) => 1 - bad / total}
              figureOf={({ bad, total }) => `${formatCount(total - bad)} of ${formatCount(total)}`}
            />
          </div>
        </>
      )}
      <AutoRefresh everyMs={15_000} />
    </>
  );
}
