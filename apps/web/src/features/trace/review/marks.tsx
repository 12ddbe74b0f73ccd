"use client";

import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../../data/request.ts";
import { ActionButton } from "../../../ui/action-button.tsx";
import { ApiForm } from "../../../ui/api-form.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Labelled } from "../../../ui/labelled.tsx";

interface Props {
  traceId: string;
  subject: string;
  verdict: "right" | "wrong" | null;
}

export function FindingMarks(props: Props): ReactNode {
  return (
    <span className="ml-auto flex items-center gap-1">
      {props.verdict === "wrong" ? "Marked as a false alarm" : "Is this right?"}
      <Toggle {...props} sets="right" label="This finding is right">
        <ThumbsUp />
      </Toggle>
      <Toggle {...props} sets="wrong" label="This finding is wrong">
        <ThumbsDown />
      </Toggle>
    </span>
  );
}

export function RunMarks(props: Omit<Props, "subject">): ReactNode {
  const { traceId, verdict } = props;
  return (
    <>
      <Toggle {...props} subject="run" sets="right" label="This run is right">
        <ThumbsUp />
      </Toggle>
      {verdict === "wrong" ? (
        <Toggle {...props} subject="run" sets="wrong" label="This run is wrong">
          <ThumbsDown /> Marked wrong
        </Toggle>
      ) : (
        <MarkAsWrong
          onReason={(reason) => api("PUT", `/traces/${traceId}/marks/run`, { verdict: "wrong", reason })}
        />
      )}
    </>
  );
}

export function MarkAsWrong({
  hotkey,
  onReason,
}: {
  hotkey?: string;
  onReason: (reason: string | undefined) => Promise<unknown>;
}): ReactNode {
  return (
    <Dialog
      title="Mark this run as wrong"
      hotkey={hotkey}
      label={
        <>
          <ThumbsDown /> Mark as wrong
        </>
      }
    >
      <ApiForm submit="Mark it" onSubmit={({ text }) => onReason(text("reason"))}>
        <Labelled label="What went wrong?">
          <input name="reason" required maxLength={2000} className="field" />
        </Labelled>
        <p className="text-muted">
          If nothing flagged the run, this makes it an incident. Runs with the same reason are grouped.
        </p>
      </ApiForm>
    </Dialog>
  );
}

function Toggle({
  traceId,
  subject,
  verdict,
  sets,
  label,
  children,
}: Props & { sets: "right" | "wrong"; label: string; children: ReactNode }): ReactNode {
  const path = `/traces/${traceId}/marks/${subject}`;
  return (
    <ActionButton
      call={verdict === sets ? ["DELETE", path] : ["PUT", path, { verdict: sets }]}
      confirmation={
        subject === "run" && verdict === "wrong" ? "Take back the mark as wrong, with its reason?" : undefined
      }
      aria-pressed={verdict === sets}
      aria-label={label}
      title={label}
    >
      {children}
    </ActionButton>
  );
}
