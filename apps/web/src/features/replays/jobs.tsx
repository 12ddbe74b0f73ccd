import type { ReplaySetup } from "@spanreel/replay/reports/upload";
import type { Job } from "@spanreel/store/records/replay-jobs";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { ActionButton } from "../../ui/action-button.tsx";
import { Facts } from "../../ui/facts.tsx";
import { Link } from "../../ui/link.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { Panel } from "../../ui/panel.tsx";
import { Time } from "../../ui/time.tsx";
import { setPath } from "../golden-sets/set-field.tsx";
import { setupFacts, setupNotes } from "./setup.ts";

interface Props {
  job: Job<ReplaySetup>;
  canCancel: boolean;
}

/** Stands in for the page of a replay that has no result. */
export function JobView({ job, canCancel }: Props): ReactNode {
  return (
    <>
      <PageHeader title={`Replay of ${job.set}`}>
        <Link href={setPath(job.set)} className="button">
          Go to the set
        </Link>
      </PageHeader>
      <Facts
        of={{
          Model: job.setup.model ?? "recorded",
          ...setupFacts(job.setup),
          Started: <Time at={job.startedAt} />,
        }}
      />
      <div className="card space-y-2 p-3">
        <JobState job={job} canCancel={canCancel} />
        {job.status === "running" && (
          <p className="text-muted">It goes on if you leave this page, and is listed under Replays.</p>
        )}
      </div>
      {job.status === "running" && <AutoRefresh everyMs={500} />}
    </>
  );
}

export function JobList({ jobs, canCancel }: { jobs: Props["job"][]; canCancel: boolean }): ReactNode {
  if (jobs.length === 0) return null;
  return (
    <Panel title="Unfinished">
      <ul>
        {jobs.map((job) => (
          <li key={job.id} className="grid items-center gap-x-4 gap-y-1 border-t px-3 py-2 md:grid-cols-2">
            <div className="wrap-anywhere">
              <Link href={`/replays/${job.id}`} className="link font-medium">
                {job.set}
              </Link>
              <p className="text-muted">
                {[job.setup.model ?? "recorded model", ...setupNotes(job.setup)].join(" · ")} ·{" "}
                <Time at={job.startedAt} />
              </p>
            </div>
            <JobState job={job} canCancel={canCancel} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function JobState({ job: { id, status, done, total, message }, canCancel }: Props): ReactNode {
  if (status === "cancelled") return <p role="status">Cancelled.</p>;
  if (status !== "running") return <ErrorMessage>{message ?? "The replay left no result."}</ErrorMessage>;
  return (
    <div className="flex items-center gap-3 tabular-nums">
      <progress
        aria-label="Cases replayed"
        value={done}
        max={total || 1}
        className="h-1.5 min-w-0 flex-1 overflow-hidden rounded-full bg-selected [&::-moz-progress-bar]:bg-ink [&::-webkit-progress-bar]:bg-selected [&::-webkit-progress-value]:bg-ink"
      />
      <span>{total > 0 ? `${done} of ${total}` : "Starting"}</span>
      {canCancel && <ActionButton call={["DELETE", `/replay-jobs/${id}`]}>Cancel</ActionButton>}
    </div>
  );
}
