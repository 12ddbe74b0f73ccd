import { listFacets } from "@spanreel/store/views/facets";
import { INCIDENT_STATUSES, listIncidents } from "@spanreel/store/views/incidents";
import { FAIL_MODES } from "@spanreel/trace";
import { CircleCheck } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { href, offsetIn, type PageProps, single } from "../../data/params.ts";
import { currentProject } from "../../data/project.ts";
import { IncidentFilters } from "../../features/incidents/incident-filters.tsx";
import { IncidentTable } from "../../features/incidents/incident-table.tsx";
import { rangeOf, startOf } from "../../features/overview/ranges.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { Pager } from "../../ui/pager.tsx";

export const metadata: Metadata = { title: "Incidents" };

const PAGE = 50;

export default async function IncidentsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const status = INCIDENT_STATUSES.find((name) => name === search.status) ?? "open";
  const range = rangeOf(single(search.range), "all");
  const filter = {
    from: startOf(range),
    status,
    mode: FAIL_MODES.find((name) => name === search.mode),
    agent: single(search.agent),
    model: single(search.model),
  };
  const offset = offsetIn(search);
  const [incidents, facets] = await Promise.all([
    listIncidents(store, project, { ...filter, offset, limit: PAGE + 1 }),
    listFacets(store, project),
  ]);
  const pageAt = (at: number): string => href("/incidents", { ...search, offset: Math.max(0, at) });
  return (
    <>
      <PageHeader title="Incidents" note="Findings with one cause">
        <IncidentFilters facets={facets} />
      </PageHeader>
      {incidents.length > 0 ? (
        <div className="card overflow-hidden">
          <IncidentTable incidents={incidents.slice(0, PAGE)} within={{ model: filter.model }} />
        </div>
      ) : (
        <EmptyState icon={CircleCheck} title={`No ${status} incident${filter.from ? " in this range" : ""}`}>
          <p>
            One opens when a detector flags a run, a user gives it a thumbs-down, or you mark it as wrong.
          </p>
        </EmptyState>
      )}
      <Pager
        previous={offset > 0 ? pageAt(offset - PAGE) : null}
        next={incidents.length > PAGE ? pageAt(offset + PAGE) : null}
      />
      <AutoRefresh everyMs={10_000} />
    </>
  );
}
