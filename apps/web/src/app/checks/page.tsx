import type { CheckDefinition } from "@spanreel/replay/checks/check";
import { listChecks } from "@spanreel/store/checks/checks";
import { tallyRules } from "@spanreel/store/views/rules";
import { ListChecks, Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { currentProject } from "../../data/project.ts";
import { CheckCard } from "../../features/checks/check-card.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Link } from "../../ui/link.tsx";
import { PageHeader } from "../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Your checks" };

export default async function ChecksPage(): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const [checks, tallies] = await Promise.all([
    listChecks<CheckDefinition>(store, project),
    tallyRules(store, project, {}),
  ]);
  const findingsOf = (name: string): number => {
    const { findings = 0, markedWrong = 0 } = tallies.find(({ kind }) => kind === name) ?? {};
    return findings - markedWrong;
  };
  return (
    <>
      <PageHeader title="Your checks" note="What your team expects of every run">
        {isAdmin && (
          <Link href="/checks/edit" className="button button-primary">
            <Plus /> New check
          </Link>
        )}
      </PageHeader>
      {checks.length === 0 && (
        <EmptyState icon={ListChecks} title="No check yet">
          <p>
            A check holds production's runs to a rule of your own, such as “look an order up before you refund
            it”. A run that breaks it gets a finding. {!isAdmin && "An admin can add one."}
          </p>
        </EmptyState>
      )}
      {checks.map((check) => (
        <CheckCard key={check.name} check={check} findings={findingsOf(check.name)} canEdit={isAdmin} />
      ))}
      <AutoRefresh everyMs={2000} />
    </>
  );
}
