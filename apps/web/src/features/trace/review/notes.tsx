"use client";

import type { TraceAnnotations } from "@spanreel/store/records/annotations";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../../data/request.ts";
import { oneLine } from "../../../format/preview.ts";
import { ActionButton } from "../../../ui/action-button.tsx";
import { ApiForm, type Fields } from "../../../ui/api-form.tsx";
import { Panel } from "../../../ui/panel.tsx";
import { Time } from "../../../ui/time.tsx";
import { useUnsaved } from "../../../ui/use-unsaved.ts";

export function Notes({
  traceId,
  notes,
  canWrite,
}: Pick<TraceAnnotations, "traceId" | "notes"> & { canWrite: boolean }): ReactNode {
  const [draft, keep] = useUnsaved<string>(`note on ${traceId}`);
  async function add({ text }: Fields): Promise<void> {
    if (!text("text")) throw new Error("The note is empty.");
    await api("POST", `/traces/${traceId}/notes`, { text: text("text") });
    keep(null);
  }
  if (!canWrite && notes.length === 0) return null;
  return (
    <Panel title="Notes">
      <div className="space-y-2 px-3 pb-3">
        {notes.map(({ id, text, createdAt }) => (
          <div key={id} className="flex items-start gap-3 border-t pt-2">
            <p className="min-w-0 flex-1 whitespace-pre-wrap wrap-anywhere">{text}</p>
            <span className="text-xs/5 text-muted">
              <Time at={createdAt} />
            </span>
            {canWrite && (
              <ActionButton
                call={["DELETE", `/traces/${traceId}/notes/${id}`]}
                className="button button-quiet h-6"
                aria-label="Delete this note"
                confirmation={`Delete this note for good?\n\n${oneLine(text, 200)}`}
              >
                <Trash2 />
              </ActionButton>
            )}
          </div>
        ))}
        {canWrite && (
          <ApiForm submit="Add note" onSubmit={add}>
            <textarea
              name="text"
              required
              value={draft ?? ""}
              onChange={({ target }) => keep(target.value || null)}
              aria-label="A new note"
              placeholder="What did you find out?"
              className="field h-16 py-1"
            />
          </ApiForm>
        )}
      </div>
    </Panel>
  );
}
