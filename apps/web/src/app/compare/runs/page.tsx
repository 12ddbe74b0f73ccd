import { contrastingTrials, undecidedTrial } from "@spanreel/replay/compare/contrast";
import type { CaseResult } from "@spanreel/replay/result";
import { getCaseResults } from "@spanreel/store/records/replays";
import { getTrace } from "@spanreel/store/summaries/read";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { type PageProps, type SearchParams, single } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { Problems, sideOf } from "../../../features/replays/case-view.tsx";
import { type Side, SideBySide } from "../../../features/replays/side-by-side.tsx";
import { openTrace } from "../../../features/trace/open-trace.ts";
import { whatWentWrong } from "../../../features/traces/summary-text.ts";
import { Link } from "../../../ui/link.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";
import { RunBadges } from "../../../ui/run-badges.tsx";

export const metadata: Metadata = { title: "Side by side" };

type Explained = Side & { why: ReactNode };

/** `a` and `b` are two traces or, given a `case`, two replays. */
export default async function RunsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const search = await searchParams;
  const name = single(search.case);
  const ids = [single(search.a) ?? notFound(), single(search.b) ?? notFound()];
  const [left = notFound(), right = notFound()] = await (name
    ? replayedSides(ids, name, search)
    : Promise.all(ids.map(recordedSide)));
  return (
    <>
      <PageHeader title={name ?? "Two runs of one task"} note="The baseline is on the left" />
      <div className="grid gap-3 md:grid-cols-2">
        <div>{left.why}</div>
        <div>{right.why}</div>
      </div>
      <SideBySide left={left} right={right} />
    </>
  );
}

async function replayedSides(replayIds: string[], name: string, search: SearchParams): Promise<Explained[]> {
  const { store, project } = await currentProject();
  const candidates = [single(search.aName) ?? "", single(search.bName) ?? ""];
  const results = await Promise.all(
    replayIds.map(async (id, side) => {
      const rows = await getCaseResults<CaseResult>(store, project, id, name);
      return (rows.find(({ candidate }) => candidate === candidates[side]) ?? notFound()).result;
    }),
  );
  const [left = [], right = []] = results.map(({ trials }) => trials);
  const shown =
    search.show === "undecided" ? [left, right].map(undecidedTrial) : contrastingTrials(left, right);
  return results.map((result, side) => ({
    ...sideOf(candidates[side] || (result.model ?? "The recording"), result, shown[side]),
    why: <Problems result={result} trial={shown[side]} />,
  }));
}

async function recordedSide(id: string): Promise<Explained> {
  const { store, project } = await currentProject();
  const { run } = await openTrace(id);
  const { summary, markedWrong } = (await getTrace(store, project, run.id)) ?? notFound();
  const scores = Object.entries(summary.scores).map(([name, score]) => `${name} ${score}`);
  return {
    steps: run.steps,
    why: <p className="font-medium wrap-anywhere">{whatWentWrong(summary)}</p>,
    title: (
      <>
        {[run.model, run.agentVersion && `version ${run.agentVersion}`, ...scores]
          .filter(Boolean)
          .join(" · ")}
        <RunBadges summary={summary} markedWrong={markedWrong} />
        <Link href={`/traces/${run.id}`} className="link font-normal">
          Open the trace
        </Link>
      </>
    ),
  };
}
