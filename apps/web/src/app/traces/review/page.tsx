import { findTraces } from "@spanreel/store/summaries/find";
import { cursorAfter } from "@spanreel/store/summaries/list";
import { countTraces } from "@spanreel/store/views/count-traces";
import { Download, ListChecks } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { serverOrigin } from "../../../data/origin.ts";
import { href, type PageProps, single } from "../../../data/params.ts";
import { currentProject, redirectTo } from "../../../data/project.ts";
import { formatCounted } from "../../../features/traces/counted.ts";
import { readListQuery } from "../../../features/traces/list-query.ts";
import { Snippet } from "../../../ui/copy.tsx";
import { EmptyState } from "../../../ui/empty-state.tsx";
import { DownloadLink, Link } from "../../../ui/link.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Review" };

/** Any filter is a queue. This leads to its next run that has no verdict, or else says how the review went. */
export default async function ReviewPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const { filters, params, sort, order } = readListQuery(search);
  const after = single(search.after);
  const cursor = after ? await cursorAfter(store, project, after, sort) : single(search.cursor);
  const waiting = { mark: "none", ...filters } as const;
  const { traces, scanned, nextCursor } = await findTraces(store, project, {
    filters: waiting,
    sort,
    order,
    cursor,
    limit: 1,
  });
  if (traces[0]) return redirectTo(`/traces/${traces[0].summary.id}`, { ...params, review: 1 });

  const [right = 0, wrong = 0, skipped = 0] = await Promise.all(
    (["right", "wrong", "none"] as const).map((mark) => countTraces(store, project, { ...filters, mark })),
  );
  return (
    <>
      <PageHeader title="Review" />
      <EmptyState
        icon={ListChecks}
        title={nextCursor ? "Nothing more was found so far" : "That was the last run in this queue"}
      >
        {!scanned && (
          <p>
            Right: {formatCounted(right)}. Wrong: {formatCounted(wrong)}. No verdict: {formatCounted(skipped)}
            .
          </p>
        )}
        <div className="flex flex-wrap justify-center gap-2">
          {(nextCursor || skipped > 0) && (
            <Link href={href("/traces/review", { ...params, cursor: nextCursor })} className="button">
              {nextCursor ? "Search older runs" : "Go through the skipped ones"}
            </Link>
          )}
          <DownloadLink href={href("/api/v1/labels", params)}>
            <Download /> Export labels
          </DownloadLink>
          <Link href={href("/traces", params)} className="button">
            Back to the list
          </Link>
        </div>
        <p>To see how well each rule agrees with your verdicts, export the labels and run:</p>
        <Snippet>{`npx spanreel export runs.jsonl --url ${await serverOrigin()} --project ${project}\nnpx spanreel check runs.jsonl --labels labels.jsonl`}</Snippet>
      </EmptyState>
    </>
  );
}
