"use client";

import { plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { api } from "../../data/request.ts";
import { useAction } from "../../data/use-action.ts";
import { ErrorMessage, Notice } from "../../ui/notice.tsx";

export function DemoNotice({ count }: { count: number }): ReactNode {
  const { run, isPending, error } = useAction();
  if (count === 0) return null;
  return (
    <Notice>
      This project holds {plural(count, "demo run")}. Unless marked as recorded, they are of a scripted model
      driving real tools, with made-up tokens, prices, users and feedback.{" "}
      <button
        type="button"
        className="link font-medium text-ink"
        disabled={isPending}
        onClick={() => run(() => api("DELETE", "/demo"))}
      >
        Remove the demo
      </button>
      <ErrorMessage>{error}</ErrorMessage>
    </Notice>
  );
}
