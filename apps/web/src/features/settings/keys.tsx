"use client";

import type { ApiKey } from "@spanreel/store/records/projects";
import { type ReactNode, useState } from "react";
import { api } from "../../data/request.ts";
import { ActionButton } from "../../ui/action-button.tsx";
import { ApiForm, type Fields } from "../../ui/api-form.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { Time } from "../../ui/time.tsx";

export function Keys({ keys }: { keys: ApiKey[] }): ReactNode {
  const [created, setCreated] = useState<string | null>(null);
  async function create({ text }: Fields, form: HTMLFormElement): Promise<void> {
    setCreated(
      (await api<{ key: string }>("POST", "/keys", { name: text("name"), scope: text("scope") })).key,
    );
    form.reset();
  }
  return (
    <>
      {keys.map(({ id, name, scope, createdAt }) => (
        <div key={id} className="flex flex-wrap items-center gap-x-3 border-b pb-3">
          <span className="font-medium wrap-anywhere">{name}</span>
          <span className="badge text-muted">{scope}</span>
          <span className="code flex-1 whitespace-nowrap text-muted">spr_{id}_…</span>
          <span className="text-muted">
            <Time at={createdAt} style="day" />
          </span>
          <ActionButton
            call={["DELETE", `/keys/${id}`]}
            confirmation={`Revoke ${name}? Whatever uses it stops working at once.`}
          >
            Revoke
          </ActionButton>
        </div>
      ))}
      <ApiForm
        submit="Create key"
        onSubmit={create}
        status={created && "Copy it now. It is not shown again."}
      >
        <div className="grid gap-3 sm:grid-cols-2">
          <Labelled label="What it is for">
            <input name="name" required maxLength={100} className="field" />
          </Labelled>
          <Labelled label="Scope">
            <select name="scope" className="field">
              <option value="ingest">ingest: send traces, scores and replays</option>
              <option value="read">read: see everything</option>
              <option value="admin">admin: both, and change things</option>
            </select>
          </Labelled>
        </div>
      </ApiForm>
      {created && <Snippet>{created}</Snippet>}
    </>
  );
}
