import type { CaseResult } from "@spanreel/replay/result";
import { getCaseResults } from "@spanreel/store/records/replays";
import { getTrace } from "@spanreel/store/summaries/read";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { type PageProps, single } from "../../../data/params.ts";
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
  const sideFor = (key: string): Promise<Explained> => {
    const id = single(search[key]) ?? notFound();
    return name ? replayedSide(id, name, single(search[`${key}Name`]) ?? "") : recordedSide(id);
  };
  const [left, right] = await Promise.all([sideFor("a"), sideFor("b")]);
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

async function replayedSide(replayId: string, name: string, candidate: string): Promise<Explained> {
  const { store, project } = await currentProject();
  const rows = await getCaseResults<CaseResult>(store, project, replayId, name);
  const { result } = rows.find((row) => row.candidate === candidate) ?? notFound();
  return {
    ...sideOf(candidate || (result.model ?? "The recording"), result),
    why: <Problems result={result} />,
  };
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
