import { CROWDED, listReleases } from "@spanreel/store/releases/list";
import { groupBy } from "@spanreel/trace";
import { Rocket } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentProject } from "../../data/project.ts";
import { agentName } from "../../features/releases/release-names.ts";
import { ReleaseTable } from "../../features/releases/release-table.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { Panel } from "../../ui/panel.tsx";

export const metadata: Metadata = { title: "Releases" };

export default async function ReleasesPage(): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const agents = [...groupBy(await listReleases(store, project), ({ agent }) => agent)];
  const runsOf = ([, releases]: (typeof agents)[number]): number =>
    releases.reduce((sum, { runs }) => sum + runs, 0);
  return (
    <div className="mx-auto w-full max-w-5xl space-y-3">
      <PageHeader title="Releases" note="The versions, models and prompts that your agents have had" />
      {agents.length === 0 && (
        <EmptyState icon={Rocket} title="No release yet">
          <p>
            One appears here whenever a run has another version, model or system prompt. There is nothing to
            set up.
          </p>
        </EmptyState>
      )}
      {agents
        .toSorted((a, b) => runsOf(b) - runsOf(a))
        .map(([agent, releases]) => (
          <Panel key={agent} title={agentName(agent)}>
            <ReleaseTable releases={releases} />
          </Panel>
        ))}
      <p className="text-muted">
        Prompts are told apart by their text, with dates, times, ids and the like masked. If an agent has over{" "}
        {CROWDED.siblings} of them, only those with {CROWDED.leastRuns} runs or more are listed.
      </p>
    </div>
  );
}
