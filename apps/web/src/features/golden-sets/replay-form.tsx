"use client";

import { messageOf } from "@spanreel/trace/user-error";
import { Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { href } from "../../data/params.ts";
import { api } from "../../data/request.ts";
import { useNavigation } from "../../data/use-navigation.ts";
import { ActionButton } from "../../ui/action-button.tsx";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";
import { setPath } from "./set-field.tsx";

export interface Target {
  set: string;
  case?: string;
  fromModelCall?: number;
}

interface Job {
  id: string;
  status: "running" | "done" | "cancelled" | "error";
  done: number;
  total: number;
  message: string | null;
}

const POLL_MS = 300;

export function ReplayButton(target: Target): ReactNode {
  return (
    <Dialog
      title={`Replay ${target.case ?? target.set}`}
      label={
        <>
          <Play /> Replay
        </>
      }
      primary
      keepsContent
    >
      <ReplayForm targetOf={async () => target}>
        <p className="text-muted">
          With no model it plays the recorded replies, which is free and tests your guards, healer and
          schemas. With one, it tests that model.
        </p>
      </ReplayForm>
    </Dialog>
  );
}

interface Props {
  targetOf: (fields: Fields) => Promise<Target>;
  needsModel?: boolean;
  children: ReactNode;
}

/** Starts a replay, follows it, and goes to its result. */
export function ReplayForm({ targetOf, needsModel, children }: Props): ReactNode {
  const navigation = useNavigation();
  const [job, setJob] = useState<(Job & Pick<Target, "case">) | null>(null);

  useEffect(() => {
    if (job?.status === "done") navigation.push(href(`/replays/${job.id}`, { case: job.case }));
    if (job?.status !== "running") return;
    const failed = (cause: unknown): Partial<Job> => ({ status: "error", message: messageOf(cause) });
    const timer = setTimeout(
      async () => setJob({ ...job, ...(await api<Job>("GET", `/replay-jobs/${job.id}`).catch(failed)) }),
      POLL_MS,
    );
    return () => clearTimeout(timer);
  }, [job, navigation]);

  async function replay(fields: Fields): Promise<void> {
    const { set, ...target } = await targetOf(fields);
    const body = {
      ...target,
      model: fields.text("model"),
      trials: fields.number("trials"),
      maxCost: fields.number("maxCost"),
    };
    setJob({ ...(await api<Job>("POST", `${setPath(set)}/replays`, body)), case: target.case });
  }

  return (
    <ApiForm
      submit="Start"
      onSubmit={replay}
      isBusy={job?.status === "running"}
      status={job?.status === "cancelled" && "Cancelled."}
    >
      {children}
      <Labelled label={needsModel ? "Model" : "Model, if not the recorded one"}>
        <input
          name="model"
          required={needsModel}
          placeholder="anthropic/claude-haiku-4-5"
          className="field"
        />
      </Labelled>
      <div className="grid grid-cols-2 gap-3">
        <Labelled label="Trials">
          <input name="trials" type="number" min={1} max={20} placeholder="1" className="field" />
        </Labelled>
        <Labelled label="Cost limit, in dollars">
          <input name="maxCost" type="number" min={0.01} step={0.01} placeholder="none" className="field" />
        </Labelled>
      </div>
      {job?.status === "error" && <ErrorMessage>{job.message ?? "The replay failed."}</ErrorMessage>}
      {job?.status === "running" && (
        <div className="flex items-center gap-3 tabular-nums">
          <progress
            aria-label="Cases replayed"
            value={job.total ? job.done : undefined}
            max={job.total || 1}
            className="h-2 flex-1 accent-ink"
          />
          {job.total > 0 && `${job.done} of ${job.total}`}
          <ActionButton call={["DELETE", `/replay-jobs/${job.id}`]}>Cancel</ActionButton>
        </div>
      )}
    </ApiForm>
  );
}
