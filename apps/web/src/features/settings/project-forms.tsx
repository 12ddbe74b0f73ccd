"use client";

import type { ProjectSettings } from "@spanreel/store/records/projects";
import { FAIL_MODES } from "@spanreel/trace/finding";
import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { MODES } from "../../ui/fail-mode.tsx";
import { Labelled } from "../../ui/labelled.tsx";

function SettingsForm({
  changesIn,
  children,
}: {
  changesIn: (fields: Fields) => object;
  children: ReactNode;
}): ReactNode {
  const [isSaved, setSaved] = useState(false);
  return (
    <ApiForm
      submit="Save"
      status={isSaved && "Saved."}
      onSubmit={(fields) => api("PATCH", "/project", changesIn(fields)).then(() => setSaved(true))}
    >
      {children}
    </ApiForm>
  );
}

export function AlertsForm({
  webhookUrl,
  rateLimits,
}: Pick<ProjectSettings, "webhookUrl" | "rateLimits">): ReactNode {
  function changesIn({ text, number }: Fields): object {
    const limits = FAIL_MODES.flatMap((mode) => (text(mode) ? [[mode, (number(mode) ?? 0) / 100]] : []));
    return { webhookUrl: text("url") ?? null, rateLimits: Object.fromEntries(limits) };
  }
  return (
    <SettingsForm changesIn={changesIn}>
      <p className="text-muted">
        A new or reopened incident is posted here, in a form that Slack takes. So is a fail mode that passes
        its share of recent runs.
      </p>
      <Labelled label="Webhook">
        <input
          name="url"
          type="url"
          defaultValue={webhookUrl ?? ""}
          placeholder="https://"
          className="field"
        />
      </Labelled>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {FAIL_MODES.map((mode) => (
          <Labelled key={mode} label={`${MODES[mode].label}, in %`}>
            <input
              name={mode}
              type="number"
              min={0}
              max={99}
              step="any"
              placeholder="off"
              defaultValue={rateLimits[mode] && Number((rateLimits[mode] * 100).toFixed(4))}
              className="field"
            />
          </Labelled>
        ))}
      </div>
    </SettingsForm>
  );
}

export function RetentionForm({ days }: { days: number | null }): ReactNode {
  return (
    <SettingsForm changesIn={({ number }) => ({ retentionDays: number("days") ?? null })}>
      <Labelled label="Delete traces and replays older than this many days">
        <input
          name="days"
          type="number"
          min={1}
          defaultValue={days ?? ""}
          placeholder="Never"
          className="field w-40"
        />
      </Labelled>
    </SettingsForm>
  );
}

export function NewProjectForm(): ReactNode {
  async function create({ text }: Fields): Promise<void> {
    await api("POST", "/projects", { id: text("id") });
    location.assign(`/settings?project=${text("id")}`);
  }
  return (
    <ApiForm submit="Create project" onSubmit={create}>
      <Labelled label="Its id: small letters, digits and hyphens">
        <input name="id" required className="field w-60" />
      </Labelled>
    </ApiForm>
  );
}

export function DeleteProjectForm({ project }: { project: string }): ReactNode {
  async function remove({ text }: Fields): Promise<void> {
    await api("DELETE", `/project?confirm=${encodeURIComponent(text("confirm") ?? "")}`);
    location.assign("/");
  }
  return (
    <ApiForm submit="Delete for good" isDestructive onSubmit={remove}>
      <Labelled label={`Its traces, marks, notes, replays and keys all go. Type ${project} to confirm`}>
        <input name="confirm" required autoComplete="off" className="field w-60" />
      </Labelled>
    </ApiForm>
  );
}
