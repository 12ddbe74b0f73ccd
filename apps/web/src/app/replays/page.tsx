import type { ReplayReport, ReplaySetup } from "@spanreel/replay/reports/upload";
import { listJobs } from "@spanreel/store/records/replay-jobs";
import { listReplays } from "@spanreel/store/records/replays";
import { Play } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { serverOrigin } from "../../data/origin.ts";
import { href, offsetIn, type PageProps } from "../../data/params.ts";
import { currentProject } from "../../data/project.ts";
import { JobList } from "../../features/replays/jobs.tsx";
import { ORIGINS } from "../../features/replays/origins.ts";
import { setupNotes } from "../../features/replays/setup.ts";
import { TallyBadges } from "../../features/replays/verdict.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Link } from "../../ui/link.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { Pager } from "../../ui/pager.tsx";
import { Time, ZoneName } from "../../ui/time.tsx";

export const metadata: Metadata = { title: "Replays" };

const PAGE = 50;

export default async function ReplaysPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const offset = offsetIn(await searchParams);
  const [replays, jobs] = await Promise.all([
    listReplays<ReplayReport>(store, project, {}, offset),
    listJobs<ReplaySetup>(store, project),
  ]);
  return (
    <>
      <PageHeader title="Replays" note="From CI, the command line and the browser" />
      <JobList jobs={jobs} canCancel={isAdmin} />
      {replays.length === 0 ? (
        <EmptyState icon={Play} title="No replay yet">
          <p>
            Replay a{" "}
            <Link href="/golden-sets" className="link">
              golden set
            </Link>{" "}
            here, or point the gate at this server:
          </p>
          <Snippet>{`npx spanreel replay golden-sets --url ${await serverOrigin()}`}</Snippet>
        </EmptyState>
      ) : (
        <div className="card overflow-hidden">
          <table className="data-table">
            <thead>
              <tr>
                <th>Set</th>
                <th>Result</th>
                <th className="max-md:hidden">Branch and commit</th>
                <th className="text-right max-md:hidden">
                  Time, <ZoneName />
                </th>
              </tr>
            </thead>
            <tbody>
              {replays.map(({ id, set, origin, model, branch, commit, report, createdAt }) => (
                <tr key={id}>
                  <td>
                    <Link href={`/replays/${id}`} className="row-link font-medium wrap-anywhere">
                      {set}
                    </Link>
                    <p className="text-muted wrap-anywhere">
                      {[
                        ORIGINS[origin],
                        report.comparisons ? "comparison" : (model ?? "recorded model"),
                        ...setupNotes(report.setup),
                      ].join(" · ")}
                    </p>
                  </td>
                  <td className="wrap-anywhere">
                    {report.comparisons
                      ?.map(({ challenger, verdict }) => `${challenger.name}: ${verdict}`)
                      .join("; ") ?? <TallyBadges tally={report.tally} />}
                  </td>
                  <td className="code max-md:hidden">
                    {branch} <span className="text-muted">{commit?.slice(0, 7)}</span>
                  </td>
                  <td className="text-right text-muted max-md:hidden">
                    <Time at={createdAt} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <Pager
        previous={offset > 0 ? href("/replays", { offset: Math.max(0, offset - PAGE) }) : null}
        next={replays.length === PAGE ? href("/replays", { offset: offset + PAGE }) : null}
      />
      <AutoRefresh everyMs={jobs.length > 0 ? 1500 : 5000} />
    </>
  );
}
