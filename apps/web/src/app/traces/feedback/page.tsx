import { changesAmong, listReleases } from "@spanreel/store/releases/list";
import { countTraces } from "@spanreel/store/views/count-traces";
import { listFacets } from "@spanreel/store/views/facets";
import { getFeedback } from "@spanreel/store/views/scores";
import { MessageSquareHeart } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { serverOrigin } from "../../../data/origin.ts";
import { type PageProps, single } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { Comments } from "../../../features/feedback/comments.tsx";
import { ScoreChart } from "../../../features/feedback/score-chart.tsx";
import { OverviewFilters } from "../../../features/overview/overview-filters.tsx";
import { startOf } from "../../../features/overview/ranges.ts";
import { marksOf } from "../../../features/releases/marks.ts";
import { CutNotice } from "../../../features/run-groups/cut-notice.tsx";
import { DemoNotice } from "../../../features/traces/demo-notice.tsx";
import { Snippet } from "../../../ui/copy.tsx";
import { EmptyState } from "../../../ui/empty-state.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Feedback" };

const MOST_CHARTS = 12;

export default async function FeedbackPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const who = { agent: single(search.agent), model: single(search.model) };
  const from = startOf(single(search.range));
  const [{ scores, bucketMs, comments, cutAt }, releases, facets, demoCount] = await Promise.all([
    getFeedback(store, project, { ...who, from }),
    listReleases(store, project, who.agent),
    listFacets(store, project),
    countTraces(store, project, { demo: true }),
  ]);
  const buckets = scores.flatMap(({ tallies }) => tallies.map(({ key }) => key));
  return (
    <>
      <PageHeader title="Feedback" note="Scores, at the time of the runs that they were given to">
        <OverviewFilters facets={facets} />
      </PageHeader>
      <DemoNotice count={demoCount} />
      <CutNotice cutAt={cutAt} />
      {scores.length === 0 && (
        <EmptyState icon={MessageSquareHeart} title="No feedback in this range">
          <p>Send a number, a boolean or a category for a run. Its trace need not have arrived yet.</p>
          <Snippet>{`curl '${await serverOrigin()}/api/v1/traces/TRACE_ID/scores?project=${project}' \\\n  --json '{"thumbs": {"value": false, "comment": "Wrong order"}}'`}</Snippet>
        </EmptyState>
      )}
      <div className="grid gap-3 md:grid-cols-2 xl:grid-cols-3">
        {scores.slice(0, MOST_CHARTS).map((score) => (
          <ScoreChart
            key={score.name}
            score={score}
            bucketMs={bucketMs}
            from={Math.min(...buckets)}
            to={Date.now()}
            marks={marksOf(changesAmong(releases))}
            filter={{ ...who, from: (cutAt ?? from)?.toISOString() }}
          />
        ))}
      </div>
      {scores.length > MOST_CHARTS && (
        <p className="text-muted">
          These are the {MOST_CHARTS} commonest of {scores.length} scores. The list of runs can be filtered on
          any.
        </p>
      )}
      <Comments comments={comments} />
    </>
  );
}
