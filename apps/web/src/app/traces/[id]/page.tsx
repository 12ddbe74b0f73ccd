import { detect, withRemarks } from "@spanreel/detect";
import { falseAlarmsOf, withFalseAlarmsMarked } from "@spanreel/store/analysis/occurrences";
import { readAnnotations } from "@spanreel/store/records/annotations";
import { allScores } from "@spanreel/store/scores/score";
import { isDeep } from "@spanreel/store/summaries/find";
import { getTrace, linkedTraces } from "@spanreel/store/summaries/read";
import { neighboursOf } from "@spanreel/store/views/neighbours";
import { usualModelCalls } from "@spanreel/store/views/overview";
import { isStanding, type Run, type Summary, summarize } from "@spanreel/trace";
import { Download, Trash2 } from "lucide-react";
import type { Metadata } from "next";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../../data/auto-refresh.tsx";
import { serverOrigin } from "../../../data/origin.ts";
import { href, type PageProps } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { ScoreList } from "../../../features/feedback/score-list.tsx";
import { AddToSet } from "../../../features/golden-sets/add-to-set.tsx";
import { writableSets } from "../../../features/golden-sets/folders.ts";
import { toStepRows } from "../../../features/steps/step-row.ts";
import { Diagnosis } from "../../../features/trace/diagnosis/diagnosis.tsx";
import { withSoughtFirst } from "../../../features/trace/diagnosis/sought.ts";
import { Elsewhere, otherProjectOf } from "../../../features/trace/elsewhere.tsx";
import { NeighbourLinks } from "../../../features/trace/neighbour-links.tsx";
import { openTrace } from "../../../features/trace/open-trace.ts";
import { RunMarks } from "../../../features/trace/review/marks.tsx";
import { Notes } from "../../../features/trace/review/notes.tsx";
import { ReviewBar } from "../../../features/trace/review/review-bar.tsx";
import { TraceFacts } from "../../../features/trace/trace-facts.tsx";
import { findFolds } from "../../../features/trace/transcript/folds.ts";
import { stepsOfPage } from "../../../features/trace/transcript/pages.ts";
import { Workbench } from "../../../features/trace/workbench.tsx";
import { readListQuery } from "../../../features/traces/list-query.ts";
import { titleOf } from "../../../features/traces/summary-text.ts";
import { TraceTable } from "../../../features/traces/trace-table.tsx";
import { ActionButton } from "../../../ui/action-button.tsx";
import { DownloadLink, Link } from "../../../ui/link.tsx";
import { Notice } from "../../../ui/notice.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";
import { DemoBadge, RunBadges } from "../../../ui/run-badges.tsx";

export const metadata: Metadata = { title: "Trace" };

export default async function TracePage({
  params,
  searchParams,
}: PageProps<{ id: string }>): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const given = (await params).id;
  const otherProject = await otherProjectOf(given);
  if (otherProject) return <Elsewhere id={given} project={otherProject} query={await searchParams} />;
  const { run } = await openTrace(given);
  const { id } = run;
  const search = await searchParams;
  const query = readListQuery(search);
  const isReviewing = isAdmin && search.review !== undefined;
  const [stored, [annotations], neighbours, linked, sets] = await Promise.all([
    getTrace(store, project, id),
    readAnnotations(store, project, { id }),
    isDeep(query.filters) ? { previous: null, next: null } : neighboursOf(store, project, id, query),
    linkedTraces(store, project, id),
    writableSets(),
  ]);
  const { marks = [], notes = [], feedback = null } = annotations ?? {};
  const marked = withFalseAlarmsMarked(await summaryOf(run, stored?.summary), falseAlarmsOf({ id, marks }));
  const summary = withSoughtFirst(marked, query.filters);
  const mark = marks.find(({ subject }) => subject === "run");
  const standing = summary.findings.filter(isStanding);
  const modes = Object.fromEntries(
    standing.toReversed().flatMap(({ mode, steps }) => steps.map((step) => [step, mode])),
  );
  const linkTo = (other: string | null): string | null =>
    other && href(`/traces/${other}`, { ...query.params, review: search.review });
  const isLive = run.status === "running";

  return (
    // Picking a step changes the address in the browser alone, except on a live page: Next takes a refresh of an
    // address that it did not render for a broken route, and jumps to the top, reloads or stops updating.
    <NuqsAdapter defaultOptions={{ shallow: !isLive }}>
      {isReviewing && <ReviewBar traceId={id} verdict={mark?.verdict ?? null} params={query.params} />}
      <PageHeader
        title={<span className="line-clamp-2">{titleOf(summary)}</span>}
        note={
          <>
            <RunBadges summary={summary} markedWrong={mark?.verdict === "wrong"} />
            {summary.demo && <DemoBadge model={summary.model} />}
          </>
        }
      >
        {isAdmin && !isReviewing && <RunMarks traceId={id} verdict={mark?.verdict ?? null} />}
        <AddToSet
          traceId={id}
          sets={sets}
          origin={await serverOrigin()}
          isMarkedWrong={mark?.verdict === "wrong"}
          hotkey={isReviewing ? "a" : undefined}
        />
        <DownloadLink
          href={`/api/v1/traces/${id}/export`}
          aria-label="Download"
          title="Download as OTLP JSON"
        >
          <Download />
        </DownloadLink>
        {isAdmin && (
          <ActionButton
            call={["DELETE", `/traces/${id}`]}
            confirmation="Delete this trace, with its marks and notes?"
            thenTo={href("/traces", query.params)}
            aria-label="Delete"
            title="Delete"
          >
            <Trash2 />
          </ActionButton>
        )}
        <NeighbourLinks previous={linkTo(neighbours.previous)} next={linkTo(neighbours.next)} />
      </PageHeader>
      <TraceFacts summary={summary} />
      <ScoreList
        scores={Object.entries(allScores(run, feedback)).map(([name, score]) => ({ name, ...score }))}
      />
      {stored?.replayId && (
        <Notice>
          This run was made by{" "}
          <Link href={`/replays/${stored.replayId}`} className="link text-ink">
            a replay
          </Link>
          , and is no part of production's figures.
        </Notice>
      )}
      {mark?.reason && (
        <Notice>
          Marked as {mark.verdict}: {mark.reason}
        </Notice>
      )}
      <Diagnosis summary={summary} run={run} marks={marks} canMark={isAdmin} />
      <Workbench
        key={id}
        traceId={id}
        spanCount={run.spanCount}
        transcript={{
          stepCount: run.steps.length,
          firstPage: toStepRows(run.steps, stepsOfPage(0)),
          folds: findFolds(run.steps),
          modes,
        }}
        firstStep={run.steps.length === 0 ? null : (standing[0]?.steps[0] ?? 0)}
        sets={sets}
      />
      {linked.length > 0 && (
        <>
          <h2 className="font-semibold">Linked traces</h2>
          <TraceTable traces={linked} query={query} />
        </>
      )}
      <Notes traceId={id} notes={notes} canWrite={isAdmin} />
      {isLive && <AutoRefresh everyMs={1500} />}
    </NuqsAdapter>
  );
}

/** The stored summary, unless more spans have come since it was made. */
async function summaryOf(run: Run, stored: Summary | undefined): Promise<Summary> {
  const { store, project } = await currentProject();
  const summary = stored?.spanCount === run.spanCount ? stored : summarize(run, detect(run));
  if (!summary.modes.includes("sandbagging")) return summary;
  // It depends on the agent's other runs, so it is no part of the summary, which is the same everywhere.
  const usual = await usualModelCalls(store, project, run.agent);
  return { ...summary, findings: summary.findings.map((finding) => withRemarks(finding, run, usual)) };
}
