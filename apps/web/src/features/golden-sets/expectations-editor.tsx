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
  const [isSaved, setSaved] = useState(false);
  async function save({ text }: Fields): Promise<void> {
    await api("PUT", `${setPath(set)}/cases/${encodeURIComponent(name)}/expect`, {
      yaml: text("yaml") ?? "",
    });
    setSaved(true);
  }
  return (
    <ApiForm submit="Save" onSubmit={save} status={isSaved && "Saved to the case's file."}>
      <textarea
        name="yaml"
        aria-label="Expectations, in YAML"
        defaultValue={yaml}
        spellCheck={false}
        onChange={() => setSaved(false)}
        className="field code h-56 py-1.5"
      />
      <p className="text-xs text-muted">
        The keys are status, stopReason, findings, tools, guards, heals, answer, coverage and limits.
      </p>
    </ApiForm>
  );
}
