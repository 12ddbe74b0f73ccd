"use client";

import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { Labelled } from "../../ui/labelled.tsx";

export function SettingsForm({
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

export function RetentionForm({ days }: { days: number | null }): ReactNode {
  return (
    <SettingsForm changesIn={({ number }) => ({ retentionDays: number("days") ?? null })}>
      <Labelled label="Delete traces and replays this many days after they arrived">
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
