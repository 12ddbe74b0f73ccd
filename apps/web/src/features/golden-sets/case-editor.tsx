"use client";

import { type ReactNode, startTransition, useState } from "react";
import { api, Refusal } from "../../data/request.ts";
import { ApiForm } from "../../ui/api-form.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";
import { useUnsaved } from "../../ui/use-unsaved.ts";
import { setPath } from "./set-field.tsx";

interface Props {
  set: string;
  name: string;
  /** The file as it was when the page was last read. */
  saved: string;
}

interface Draft {
  yaml: string;
  /** The text that it began from. */
  base: string;
}

/** Edits a case's file as text, so that its comments, anchors and layout stay as they are. */
export function CaseEditor({ set, name, saved }: Props): ReactNode {
  const [draft, keep] = useUnsaved<Draft>(setPath(set, name));
  const [hasSaved, setHasSaved] = useState(false);
  const { yaml, base } = draft ?? { yaml: saved, base: saved };
  const hasConflict = base !== saved && yaml !== saved;

  async function save(): Promise<void> {
    try {
      const edit = { yaml, base: hasConflict ? saved : base };
      await api("PUT", `${setPath(set)}/cases/${encodeURIComponent(name)}`, edit);
      // Together with the page's next reading, so that the old text does not show meanwhile.
      startTransition(() => keep(null));
      setHasSaved(true);
    } catch (error) {
      // That reading also brings a newer file, which is then shown as a conflict.
      if (!(error instanceof Refusal && error.status === 409)) throw error;
    }
  }

  return (
    <ApiForm
      submit={hasConflict ? "Save mine over it" : "Save"}
      onSubmit={save}
      status={
        draft ? "Not saved yet, so a replay will not see this." : hasSaved && "Saved to the case's file."
      }
    >
      <textarea
        aria-label="The case, in YAML"
        value={yaml}
        spellCheck={false}
        onChange={({ target }) => keep(target.value === saved ? null : { yaml: target.value, base })}
        className="field code h-72 py-1.5"
      />
      <p className="text-xs text-muted">
        The keys under <code>expect</code> are status, stopReason, findings, tools, guards, heals, answer,
        coverage and limits.
      </p>
      {hasConflict && (
        <>
          <ErrorMessage>
            The file was changed elsewhere while you edited it. Your draft is above, and this is what it holds
            now.
          </ErrorMessage>
          <pre className="code whitespace-pre-wrap rounded-md bg-sunken px-2 py-1.5">{saved}</pre>
        </>
      )}
      {draft && (
        <button
          type="button"
          className="button self-start"
          onClick={() => confirm("Discard your draft?") && keep(null)}
        >
          Discard my draft
        </button>
      )}
    </ApiForm>
  );
}
