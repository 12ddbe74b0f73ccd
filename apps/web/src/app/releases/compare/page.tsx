import { differencesIn } from "@spanreel/replay/releases/differences";
import { listReleases, type Release } from "@spanreel/store/releases/list";
import { MOST_COMPARED, measureReleases } from "@spanreel/store/releases/measure";
import { partsOf } from "@spanreel/store/releases/release";
import { Scale } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type PageProps, single } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { DifferenceTable } from "../../../features/releases/difference-table.tsx";
import { agentName, releaseName } from "../../../features/releases/release-names.ts";
import { ReleasePicker } from "../../../features/releases/release-picker.tsx";
import { ReleaseVerdict } from "../../../features/releases/release-verdict.tsx";
import { WhatChanged } from "../../../features/releases/what-changed.tsx";
import { formatCount } from "../../../format/numbers.ts";
import { EmptyState } from "../../../ui/empty-state.tsx";
import { Notice } from "../../../ui/notice.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";
import { DemoBadge } from "../../../ui/run-badges.tsx";

export const metadata: Metadata = { title: "Two releases" };

export default async function ReleaseComparisonPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const agent = single(search.agent) ?? "";
  const releases = await listReleases(store, project, agent);
  const [a, b] = [search.a, search.b].map((given) => releases.find(({ id }) => id === single(given)));
  const options = releases
    .map(({ id }) => ({ value: id, label: releaseName(id) }))
    .sort((x, y) => partsOf(y.value).aspect.localeCompare(partsOf(x.value).aspect));
  return (
    <div className="mx-auto w-full max-w-5xl space-y-3">
      <PageHeader title={agentName(agent)} note="Two releases, on production's runs">
        <ReleasePicker options={options} />
      </PageHeader>
      {a && b && a !== b && partsOf(a.id).aspect === partsOf(b.id).aspect ? (
        <Comparison a={a} b={b} />
      ) : (
        <EmptyState icon={Scale} title="Choose two releases">
          <p>Compare a version with another version, a model with a model, or a prompt with a prompt.</p>
        </EmptyState>
      )}
    </div>
  );
}

async function Comparison({ a, b }: { a: Release; b: Release }): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const { sides, measures, unevenChecks } = await measureReleases(store, project, a, b);
  const { verdict, differences } = differencesIn(measures);
  return (
    <>
      <ReleaseVerdict
        verdict={verdict}
        differences={differences}
        names={[releaseName(a.id), releaseName(b.id)]}
      />
      {unevenChecks.length > 0 && (
        <Notice>
          Not all of these runs were held to {unevenChecks.join(", ")}, which can make the fail modes differ
          by itself. <code>spanreel reanalyze</code> holds every run to the checks that are not paused.
        </Notice>
      )}
      <WhatChanged sides={sides} />
      <div className="card overflow-hidden">
        <DifferenceTable differences={differences} sides={sides} />
      </div>
      <p className="text-muted">
        {sides.some(({ isDemo }) => isDemo) && <DemoBadge />} A figure opens its runs, and there you can make
        golden cases of them. In brackets is the range that the true change lies in. The ranges are wide
        enough that two identical releases show any change at all at most one time in twenty.
        {sides.some(({ from }) => from) &&
          ` Of each release, the latest ${formatCount(MOST_COMPARED)} runs are compared.`}
      </p>
    </>
  );
}
