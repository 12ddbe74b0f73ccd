import { KINDS } from "@spanreel/detect/kinds";
import { listTraces } from "@spanreel/store/summaries/list";
import { getTrace } from "@spanreel/store/summaries/read";
import { countTraces, MOST_COUNTED } from "@spanreel/store/views/count-traces";
import { listFacets } from "@spanreel/store/views/facets";
import { UserError } from "@spanreel/trace";
import { Download, Plus, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { href, type PageProps } from "../../data/params.ts";
import { currentProject, redirectTo } from "../../data/project.ts";
import { FirstUse } from "../../features/first-use/first-use.tsx";
import { DemoNotice } from "../../features/traces/demo-notice.tsx";
import { FilterBar } from "../../features/traces/filter-bar.tsx";
import { readListQuery } from "../../features/traces/list-query.ts";
import { TraceTable } from "../../features/traces/trace-table.tsx";
import { formatCount } from "../../format/numbers.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { DownloadLink, Link } from "../../ui/link.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { CursorPager } from "../../ui/pager.tsx";

export const metadata: Metadata = { title: "Traces" };

export default async function TracesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const query = readListQuery(search);
  const pastedId = query.filters.q
    ?.trim()
    .match(/^[0-9a-f]{32}$/i)?.[0]
    .toLowerCase();
  if (pastedId && (await getTrace(store, project, pastedId))) return redirectTo(`/traces/${pastedId}`);

  const cursors = [search.cursor ?? []].flat();
  const [{ traces, nextCursor }, count, demoCount, facets] = await Promise.all([
    listTraces(store, project, { ...query, cursor: cursors.at(-1) }).catch((error) => {
      if (UserError.is(error)) return redirectTo("/traces", query.params);
      throw error;
    }),
    countTraces(store, project, query.filters),
    countTraces(store, project, { demo: true }),
    listFacets(store, project),
  ]);
  if (count === 0 && Object.keys(query.filters).length === 0) return <FirstUse />;

  return (
    <>
      <PageHeader
        title="Traces"
        note={count > MOST_COUNTED ? `over ${formatCount(MOST_COUNTED)}` : formatCount(count)}
      >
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
      <ErrorMessage>{query.problems.join("\n")}</ErrorMessage>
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
      {cursors.length === 0 && <AutoRefresh everyMs={3000} />}
    </>
  );
}
