"use client";

import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { setPath } from "./set-field.tsx";

export function ExpectationsEditor({
  set,
  name,
  yaml,
}: {
  set: string;
  name: string;
  yaml: string;
}): ReactNode {
  const [status, setStatus] = useState<string | null>(null);
  async function save({ text }: Fields): Promise<void> {
    await api("PUT", `${setPath(set)}/cases/${encodeURIComponent(name)}/expect`, {
      yaml: text("yaml") ?? "",
    });
    setStatus("Saved to the case's file.");
  }
  return (
    <ApiForm submit="Save" onSubmit={save} status={status}>
      <textarea
        name="yaml"
        aria-label="Expectations, in YAML"
        defaultValue={yaml}
        spellCheck={false}
        onChange={() => setStatus("Not saved yet, so a replay will not see this.")}
        className="field code h-56 py-1.5"
      />
      <p className="text-xs text-muted">
        The keys are status, stopReason, findings, tools, guards, heals, answer, coverage and limits.
      </p>
    </ApiForm>
  );
}
