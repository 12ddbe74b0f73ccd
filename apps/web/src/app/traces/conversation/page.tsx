import { scoresOf } from "@spanreel/store/scores/run-scores";
import { listTraces } from "@spanreel/store/summaries/list";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { href, type PageProps, single } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { ConversationRun } from "../../../features/traces/conversation-run.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";
import { CursorPager } from "../../../ui/pager.tsx";

export const metadata: Metadata = { title: "Conversation" };

export default async function ConversationPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const search = await searchParams;
  const id = single(search.id) ?? notFound();
  const cursors = [search.cursor ?? []].flat();
  const { traces, nextCursor } = await listTraces(store, project, {
    filters: { conversation: id },
    order: "asc",
    cursor: cursors.at(-1),
  });
  if (traces.length === 0) notFound();
  const scores = await scoresOf(
    store,
    project,
    traces.map(({ summary }) => summary.id),
  );
  return (
    <div className="mx-auto w-full max-w-4xl space-y-3">
      <PageHeader title="Conversation" note={<span className="code">{id}</span>} />
      <ol aria-label="Runs, oldest first" className="space-y-3">
        {traces.map((trace) => (
          <ConversationRun
            key={trace.summary.id}
            trace={trace}
            scores={scores.filter(({ traceId }) => traceId === trace.summary.id)}
          />
        ))}
      </ol>
      <CursorPager
        cursors={cursors}
        nextCursor={nextCursor}
        hrefOf={(cursor) => href("/traces/conversation", { id, cursor })}
      />
    </div>
  );
}
