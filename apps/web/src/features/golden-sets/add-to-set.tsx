"use client";

import type { NewCase } from "@spanreel/replay/golden/new-case";
import { plural } from "@spanreel/trace";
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
  traceId: string;
  /** Null where the server cannot write to the sets, so that the case has to be taken away. */
  sets: string[] | null;
  origin: string;
  isMarkedWrong: boolean;
  hotkey?: string;
}

export function AddToSet(props: Props): ReactNode {
  return (
    <Dialog
      title="Add to golden set"
      label={
        <>
          <FlaskConical /> Add to golden set
        </>
      }
      primary
      hotkey={props.hotkey}
    >
      <AddForm {...props} />
    </Dialog>
  );
}

function AddForm({ traceId, sets, origin, isMarkedWrong }: Props): ReactNode {
  const [status, setStatus] = useState<ReactNode>(null);

  async function add({ text, has }: Fields): Promise<void> {
    const options = {
      asRecorded: has("asRecorded"),
      redactPersonalData: has("personal"),
      expect: text("expect"),
    };
    if (!sets) {
      const { name, yaml, recording, replaced } = await api<NewCase>(
        "POST",
        `/traces/${traceId}/case`,
        options,
      );
      return setStatus(
        <>
          Save <File name={`${name}.yaml`} text={yaml} /> and{" "}
          <File name={`${name}.recording.json`} text={recording} /> in your set's folder.{" "}
          {redactions(replaced)}
        </>,
      );
    }
    const set = text("set") ?? "";
    const { name, existed, knownFailure, replaced } = await api<NewCase & { existed: boolean }>(
      "POST",
      `${setPath(set)}/cases`,
      { traceId, ...options },
    );
    const link = (
      <Link href={setPath(set, name)} className="link text-ink">
        {name}
      </Link>
    );
    setStatus(
      existed ? (
        <>
          The set has it already: {link}. {redactions(replaced)}
        </>
      ) : (
        <>
          Added {link}
          {knownFailure && ", as a known failure"}. {redactions(replaced)}
        </>
      ),
    );
  }

  return (
    <ApiForm submit={sets ? "Add the case" : "Make the case"} onSubmit={add} status={status}>
      <p className="text-muted">
        The case replays this run's model replies and tool results. If the run went wrong, it expects the
        failure to be gone. Secrets are redacted.
      </p>
      {sets ? (
        <SetField sets={sets} />
      ) : (
        <Snippet>{`npx spanreel golden add ${traceId} --set golden-sets/regressions --url ${origin}`}</Snippet>
      )}
      {isMarkedWrong && (
        <Labelled label="An expectation that this run fails, in YAML">
          <textarea
            name="expect"
            placeholder="answer: { contains: refund }"
            className="field code h-16 py-1"
          />
        </Labelled>
      )}
      <Checkbox name="asRecorded">Pin the findings as recorded, to test guards and detectors</Checkbox>
      <Checkbox name="personal">Redact personal data too</Checkbox>
    </ApiForm>
  );
}

function redactions(replaced: NewCase["replaced"]): string {
  return replaced.length > 0
    ? `Redacted ${plural(replaced.length, "value")}: ${[...new Set(replaced.map(({ kind }) => kind))].join(", ")}.`
    : "";
}

function File({ name, text }: { name: string; text: string }): ReactNode {
  const [url] = useState(() => URL.createObjectURL(new Blob([text])));
  return (
    <a href={url} download={name} className="link text-ink wrap-anywhere">
      {name}
    </a>
  );
}
