"use client";

import { plural } from "@spanreel/trace";
import { messageOf } from "@spanreel/trace/user-error";
import { FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { ApiForm, Checkbox, type Fields } from "../../ui/api-form.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { Link } from "../../ui/link.tsx";
import { SetField, setPath } from "./set-field.tsx";

interface Props {
  /** Those of the list's present page, in its order. */
  traceIds: string[];
  /** Null where the server cannot write to the sets. */
  sets: string[] | null;
  /** What makes the same cases in a terminal. */
  command: string;
}

const USUAL_COUNT = 10;

/** Makes a golden case of each of a list's first runs. */
export function AddRunsToSet({ traceIds, sets, command }: Props): ReactNode {
  return (
    <Dialog
      title="Make golden cases"
      label={
        <>
          <FlaskConical /> Make golden cases
        </>
      }
    >
      {sets ? (
        <AddForm traceIds={traceIds} sets={sets} />
      ) : (
        <div className="space-y-3">
          <p className="text-muted">
            This server cannot write to your golden sets. Run this in your repository.
          </p>
          <Snippet>{command}</Snippet>
        </div>
      )}
    </Dialog>
  );
}

function AddForm({ traceIds: listed, sets }: { traceIds: string[]; sets: string[] }): ReactNode {
  // The list behind the dialog goes on refreshing.
  const [traceIds] = useState(listed);
  const [status, setStatus] = useState<ReactNode>(null);

  async function add({ text, number, has }: Fields): Promise<void> {
    const set = text("set") ?? "";
    const refusals: string[] = [];
    let [added, existed] = [0, 0];
    for (const traceId of traceIds.slice(0, number("count"))) {
      await api<{ existed: boolean }>("POST", `${setPath(set)}/cases`, {
        traceId,
        redactPersonalData: has("personal"),
      }).then(
        (made) => (made.existed ? existed++ : added++),
        (error) => refusals.push(messageOf(error)),
      );
    }
    if (added + existed === 0) throw new Error(refusals[0]);
    setStatus(
      <>
        Added {plural(added, "case")} to{" "}
        <Link href={setPath(set)} className="link text-ink">
          {set}
        </Link>
        .{existed > 0 && ` It had ${existed} already.`}
        {refusals.length > 0 && ` ${plural(refusals.length, "run")} could not be made a case: ${refusals[0]}`}
      </>,
    );
  }

  return (
    <ApiForm submit="Add the cases" onSubmit={add} status={status}>
      <p className="text-muted">
        Each case replays one run. Where the run has a finding, the case expects that to be gone. For any
        other, edit the case to say what should have happened. Secrets are redacted.
      </p>
      <SetField sets={sets} />
      <Labelled label="How many, from the top of the list">
        <input
          name="count"
          type="number"
          required
          min={1}
          max={traceIds.length}
          defaultValue={Math.min(USUAL_COUNT, traceIds.length)}
          className="field w-24"
        />
      </Labelled>
      <Checkbox name="personal">Redact personal data too</Checkbox>
    </ApiForm>
  );
}
