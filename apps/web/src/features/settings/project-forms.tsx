"use client";

import { plural } from "@spanreel/trace";
import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { Labelled } from "../../ui/labelled.tsx";

interface SettingsProps {
  changesIn: (fields: Fields) => object;
  /** A question to put before they are saved, if there is one. */
  confirmationOf?: (fields: Fields) => Promise<string | null>;
  children: ReactNode;
}

export function SettingsForm({ changesIn, confirmationOf, children }: SettingsProps): ReactNode {
  const [status, setStatus] = useState<string | null>(null);
  async function save(fields: Fields): Promise<void> {
    const question = await confirmationOf?.(fields);
    if (question && !confirm(question)) return setStatus("Not saved.");
    await api("PATCH", "/project", changesIn(fields));
    setStatus("Saved.");
  }
  return (
    <ApiForm submit="Save" status={status} onSubmit={save}>
      {children}
    </ApiForm>
  );
}

export function RetentionForm({ days }: { days: number | null }): ReactNode {
  async function confirmationOf({ number }: Fields): Promise<string | null> {
    const chosen = number("days");
    if (chosen === undefined || (days !== null && chosen >= days)) return null;
    const { traces, replays } = await api<{ traces: number; replays: number }>(
      "GET",
      `/project/expiring?days=${chosen}`,
    );
    return `Keep only the last ${plural(chosen, "day")}? This deletes ${plural(traces, "trace")} and ${plural(replays, "replay")} now, and others as they reach that age. It cannot be undone.`;
  }
  return (
    <SettingsForm
      changesIn={({ number }) => ({ retentionDays: number("days") ?? null })}
      confirmationOf={confirmationOf}
    >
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
    // The form would go on to read this page again, whose project is gone.
    await new Promise(() => {});
  }
  return (
    <ApiForm submit="Delete for good" isDestructive onSubmit={remove}>
      <Labelled label={`Its traces, marks, notes, replays and keys all go. Type ${project} to confirm`}>
        <input name="confirm" required autoComplete="off" className="field w-60" />
      </Labelled>
    </ApiForm>
  );
}
