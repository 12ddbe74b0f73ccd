import { listDeliveries } from "@spanreel/store/alerts/outbox";
import { getProject, listKeys } from "@spanreel/store/records/projects";
import { KeyRound } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentProject } from "../../data/project.ts";
import { AlertsForm } from "../../features/settings/alerts-form.tsx";
import { Deliveries } from "../../features/settings/deliveries.tsx";
import { Keys } from "../../features/settings/keys.tsx";
import { DeleteProjectForm, NewProjectForm, RetentionForm } from "../../features/settings/project-forms.tsx";
import { ScoreRulesForm } from "../../features/settings/score-rules-form.tsx";
import { ActionButton } from "../../ui/action-button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Link } from "../../ui/link.tsx";
import { PageHeader } from "../../ui/page-header.tsx";
import { Panel } from "../../ui/panel.tsx";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const { store, name, project, isAdmin, isOperator, isShared } = await currentProject();
  const anotherKey = (
    <Link href="/sign-in" className="link">
      Sign in with another key
    </Link>
  );
  if (!isAdmin)
    return (
      <EmptyState icon={KeyRound} title="Settings need an admin key">
        <p>You are signed in as {name}.</p>
        <p>{anotherKey}</p>
      </EmptyState>
    );

  const [settings, keys, deliveries] = await Promise.all([
    getProject(store, project),
    listKeys(store, project),
    listDeliveries(store, project, 20),
  ]);
  return (
    <div className="mx-auto w-full max-w-3xl space-y-3">
      <PageHeader title="Settings" note={`Project ${project}${isShared ? `, signed in as ${name}` : ""}`}>
        {isShared && anotherKey}
      </PageHeader>
      <Group title="API keys">
        {!isShared && (
          <p className="text-muted">
            This server is on loopback, so it needs no key. One still says which project traces go to.
          </p>
        )}
        <Keys keys={keys} />
      </Group>
      <Group title="Alerts">
        <AlertsForm
          webhookUrl={settings.webhookUrl}
          rateLimits={settings.rateLimits}
          agentLimits={settings.agentLimits}
        />
        {settings.webhookSecret && (
          <div className="flex flex-wrap items-center gap-2 border-t pt-3">
            <ActionButton call={["POST", "/project/test-alert"]}>Send a test</ActionButton>
            <span className="ml-auto text-muted">Signing secret</span>{" "}
            <CopyButton text={settings.webhookSecret} label="Copy the signing secret" />
          </div>
        )}
      </Group>
      <Group title="Bad scores">
        <ScoreRulesForm rules={settings.scoreRules} />
      </Group>
      {deliveries.length > 0 && (
        <Group title="Deliveries">
          <Deliveries deliveries={deliveries} />
        </Group>
      )}
      <Group title="Retention">
        <RetentionForm days={settings.retentionDays} />
      </Group>
      {isOperator && (
        <Group title="New project">
          <NewProjectForm />
        </Group>
      )}
      <Group title="Delete this project">
        <DeleteProjectForm project={project} />
      </Group>
    </div>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Panel title={title}>
      <div className="space-y-3 px-3 pb-3">{children}</div>
    </Panel>
  );
}
