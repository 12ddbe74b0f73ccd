import { listFacets } from "@spanreel/store/views/facets";
import { tallyRules } from "@spanreel/store/views/rules";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type PageProps, single } from "../../data/params.ts";
import { currentProject } from "../../data/project.ts";
import { OverviewFilters } from "../../features/overview/overview-filters.tsx";
import { startOf } from "../../features/overview/ranges.ts";
import { RuleTable } from "../../features/rules/rule-table.tsx";
import { PageHeader } from "../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Rules" };

export default async function RulesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const who = { agent: single(search.agent), model: single(search.model) };
  const from = startOf(single(search.range));
  const [tallies, facets] = await Promise.all([
    tallyRules(store, project, { ...who, from }),
    listFacets(store, project),
  ]);
  return (
    <>
      <PageHeader title="Rules" note="What each one found, and how often that was marked wrong">
        <OverviewFilters facets={facets} />
      </PageHeader>
      <div className="card overflow-hidden">
        <RuleTable tallies={tallies} within={{ ...who, from: from?.toISOString() }} />
      </div>
      <p className="text-muted">
        You mark a finding as wrong on its trace's page, and one that nobody has marked counts as right here.
        If a rule is often wrong about your agents, list it under <code>shadow</code> in the settings file. It
        is then still recorded, but flags nothing.
      </p>
    </>
  );
}
