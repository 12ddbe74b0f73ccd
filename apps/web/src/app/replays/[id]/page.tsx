import type { ReplayReport, ReplaySetup } from "@spanreel/replay/reports/upload";
import { type CaseResult, VERDICTS, type Verdict } from "@spanreel/replay/result";
import { getJob } from "@spanreel/store/records/replay-jobs";
import { getCaseResults, getReplay } from "@spanreel/store/records/replays";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { href, type PageProps, single } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { ComparisonView } from "../../../features/compare/comparison-view.tsx";
import { CaseView } from "../../../features/replays/case-view.tsx";
import { JobView } from "../../../features/replays/jobs.tsx";
import { ORIGINS } from "../../../features/replays/origins.ts";
import { setupFacts } from "../../../features/replays/setup.ts";
import { TallyBadges, VerdictIcon } from "../../../features/replays/verdict.tsx";
import { Facts } from "../../../ui/facts.tsx";
import { Link } from "../../../ui/link.tsx";
import { Notice } from "../../../ui/notice.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";
import { Time } from "../../../ui/time.tsx";

export const metadata: Metadata = { title: "Replay" };

const gravity = (verdict: string): number => VERDICTS.indexOf(verdict as Verdict);

export default async function ReplayPage({
  params,
  searchParams,
}: PageProps<{ id: string }>): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const { id } = await params;
  const job = await getJob<ReplaySetup>(store, project, id);
  if (job && job.status !== "done") return <JobView job={job} canCancel={isAdmin} />;
  const replay = (await getReplay<ReplayReport>(store, project, id)) ?? notFound();
  const { set, origin, model, branch, commit, createdAt, report } = replay;
  const cases = replay.cases.toSorted((a, b) => gravity(a.verdict) - gravity(b.verdict));
  const chosen = single((await searchParams).case) ?? cases[0]?.name ?? "";
  const [shown] = report.comparisons ? [] : await getCaseResults<CaseResult>(store, project, id, chosen);

  return (
    <>
      <PageHeader
        title={`${report.comparisons ? "Comparison on" : "Replay of"} ${set}`}
        note={!report.comparisons && <TallyBadges tally={report.tally} />}
      />
      <Facts
        of={{
          From: ORIGINS[origin],
          Model: !report.comparisons && (model ?? "recorded"),
          ...setupFacts(report.setup, report.comparisons ? "live" : shown?.result.mode),
          Branch: branch,
          Commit: commit?.slice(0, 12),
          Time: <Time at={createdAt} />,
        }}
      />
      {!report.userCode && <Notice>None of your code ran: the set names no agent and no command.</Notice>}
      {report.comparisons?.map((comparison) => (
        <ComparisonView
          key={comparison.challenger.name}
          comparison={comparison}
          linkTo={(pair, show) =>
            href("/compare/runs", {
              case: pair.case,
              show,
              a: id,
              b: id,
              aName: comparison.baseline.name,
              bName: comparison.challenger.name,
            })
          }
        />
      ))}
      {!report.comparisons && (
        <div className="grid items-start gap-3 lg:grid-cols-[18rem_minmax(0,1fr)]">
          <nav
            aria-label="Cases"
            className="card max-h-40 overflow-y-auto py-1 lg:max-h-[calc(100dvh-10rem)]"
          >
            {cases.map(({ name, verdict }) => (
              <Link
                key={name}
                href={href(`/replays/${id}`, { case: name })}
                scroll={false}
                aria-current={name === chosen}
                className="flex h-7 items-center gap-2 px-3 hover:bg-sunken aria-[current=true]:bg-selected"
              >
                <VerdictIcon verdict={verdict} /> <span className="sr-only">{verdict}:</span>{" "}
                <span className="truncate">{name}</span>
              </Link>
            ))}
          </nav>
          {shown && <CaseView result={shown.result} />}
        </div>
      )}
    </>
  );
}
