import { KINDS } from "@spanreel/detect/kinds";
import { findTraces } from "@spanreel/store/summaries/find";
import { getTrace } from "@spanreel/store/summaries/read";
import { countTraces } from "@spanreel/store/views/count-traces";
import { listFacets } from "@spanreel/store/views/facets";
import { UserError } from "@spanreel/trace";
import { Download, ListChecks, Plus, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { serverOrigin } from "../../data/origin.ts";
import { href, type PageProps } from "../../data/params.ts";
import { currentProject, redirectTo } from "../../data/project.ts";
import { FirstUse } from "../../features/first-use/first-use.tsx";
import { AddRunsToSet } from "../../features/golden-sets/add-runs-to-set.tsx";
import { writableSets } from "../../features/golden-sets/folders.ts";
import { formatCounted } from "../../features/traces/counted.ts";
import { DemoNotice } from "../../features/traces/demo-notice.tsx";
import { FilterBar } from "../../features/traces/filter-bar.tsx";
import { readListQuery, unknownFilters } from "../../features/traces/list-query.ts";
import { SearchNotice } from "../../features/traces/search-notice.tsx";
import { TraceTable } from "../../features/traces/trace-table.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { DownloadLink, Link } from "../../ui/link.tsx";
import { ErrorMessage, Notice } from "../../ui/notice.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { CursorPager } from "../../ui/pager.tsx";

export const metadata: Metadata = { title: "Traces" };

export default async function TracesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const search = await searchParams;
  const query = readListQuery(search);
  const pastedId = query.filters.q
    ?.trim()
    .match(/^[0-9a-f]{32}$/i)?.[0]
    .toLowerCase();
  if (pastedId && (await getTrace(store, project, pastedId))) return redirectTo(`/traces/${pastedId}`);

  const cursors = [search.cursor ?? []].flat();
  const [found, count, demoCount, facets] = await Promise.all([
    findTraces(store, project, { ...query, cursor: cursors.at(-1) }).catch((error) => {
      if (UserError.is(error)) return redirectTo("/traces", query.params);
      throw error;
    }),
    countTraces(store, project, query.filters),
    countTraces(store, project, { demo: true }),
    listFacets(store, project),
  ]);
  const { traces, nextCursor, scanned } = found;
  const { range, model, ...others } = query.filters;
  const isUnfiltered = !model && Object.keys(others).length === 0;
  if (count === 0 && isUnfiltered && (await countTraces(store, project, {})) === 0) return <FirstUse />;

  return (
    <>
      <PageHeader title="Traces" note={!scanned && formatCounted(count)}>
        {isAdmin && (
          <Link href={href("/traces/review", query.params)} className="button">
            <ListChecks /> Review
          </Link>
        )}
        {traces.length > 0 && !isUnfiltered && (
          <AddRunsToSet
            traceIds={traces.map(({ summary }) => summary.id)}
            sets={await writableSets()}
            command={`npx spanreel golden add --filter '${href("", query.params).slice(1)}' --set golden-sets/regressions --url ${await serverOrigin()} --project ${project}`}
          />
        )}
        <DownloadLink href={href("/traces/export.csv", query.params)}>
          <Download /> Export CSV
        </DownloadLink>
        <Link href="/traces/add" className="button">
          <Plus /> Add traces
        </Link>
      </PageHeader>
      <DemoNotice count={demoCount} />
      <FilterBar
        facets={facets}
        kinds={Object.values(KINDS).map(({ kind, title }) => ({ value: kind, label: title }))}
      />
      <ErrorMessage>{[...query.problems, ...unknownFilters(search)].join("\n")}</ErrorMessage>
      <SearchNotice query={query} found={found} />
      {model && traces.some(({ summary }) => summary.byModel) && (
        <Notice>
          Some of these runs called other models too. Their cost and tokens here are only those of {model},
          though they are sorted by the whole.
        </Notice>
      )}
      {traces.length > 0 ? (
        <TraceTable traces={traces} query={query} />
      ) : (
        <EmptyState icon={SearchX} title="No trace matches">
          <p>Widen the time, or take a filter away. Ids and metadata must match in full.</p>
        </EmptyState>
      )}
      <CursorPager
        cursors={cursors}
        nextCursor={nextCursor}
        hrefOf={(cursor) => href("/traces", { ...query.params, cursor })}
      />
      {cursors.length === 0 && !scanned && <AutoRefresh everyMs={3000} />}
    </>
  );
}
