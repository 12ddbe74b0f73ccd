"use client";

import type { ReactNode, SubmitEvent } from "react";
import { useAction } from "../data/use-action.ts";
import { ErrorMessage } from "./notice.tsx";

export interface Fields {
  /** Trimmed, and undefined if empty. */
  text(name: string): string | undefined;
  number(name: string): number | undefined;
  has(name: string): boolean;
}

interface Props {
  submit: ReactNode;
  onSubmit: (fields: Fields, form: HTMLFormElement) => Promise<unknown>;
  isDestructive?: boolean;
  /** Shown beside the button. */
  status?: ReactNode;
  children?: ReactNode;
}

/** A form that makes a write. What was typed stays if the write is refused. */
export function ApiForm({ submit, onSubmit, isDestructive, status, children }: Props): ReactNode {
  const { run, isPending, error } = useAction();
  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    const text = (name: string): string | undefined => String(data.get(name) ?? "").trim() || undefined;
    const number = (name: string): number | undefined =>
      text(name) === undefined ? undefined : Number(text(name));
    run(() => onSubmit({ text, number, has: data.has.bind(data) }, form));
  }
  return (
    <form className="flex flex-col gap-3" onSubmit={send}>
      {children}
      <ErrorMessage>{error}</ErrorMessage>
      <div className="flex flex-wrap items-center gap-3">
        <button
          type="submit"
          className={isDestructive ? "button border-danger text-danger" : "button button-primary"}
          disabled={isPending}
        >
          {submit}
        </button>
        <span role="status" className="text-muted">
          {!isPending && !error && status}
        </span>
      </div>
    </form>
  );
}

export function Checkbox({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" name={name} className="mt-1 accent-ink" /> <span>{children}</span>
    </label>
  );
}
