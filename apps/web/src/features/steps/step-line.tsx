import clsx from "clsx";
import type { ReactNode } from "react";
import { KindIcon } from "./kind-icon.tsx";
import type { StepKind, StepRow } from "./step-row.ts";

/** The runtime's own decisions are boxed, to set them apart from what the model and its tools did. */
const FRAMES: Partial<Record<StepKind, string>> = {
  user: "rounded-md bg-ink/5 px-2 py-1.5",
  guard: "rounded-md border border-danger/40 px-2 py-1.5",
  heal: "rounded-md border border-dashed border-edge px-2 py-1.5",
  intervention: "rounded-md border border-ink/60 px-2 py-1.5",
  plan: "rounded-md border border-edge px-2 py-1.5",
  subtask: "mt-1 border-b border-ink/60 pb-1",
};

/** One step, the same in a transcript, in a finding's evidence and in a replay's comparison. */
export function StepLine({ row }: { row: StepRow }): ReactNode {
  const { kind, title, body, tag, facts, failed, subAgent } = row;
  return (
    <span className={clsx("flex min-w-0 flex-1 gap-2 text-left", FRAMES[kind], subAgent && "ml-5")}>
      <KindIcon kind={kind} className={clsx("mt-0.75", failed ? "text-danger" : "text-muted")} />
      <span className="flex min-w-0 flex-1 flex-col">
        <span className="flex flex-wrap items-center gap-x-2">
          {subAgent && (
            <span className="badge max-w-40 text-muted">
              <KindIcon kind="agent" /> <span className="truncate">{subAgent}</span>
            </span>
          )}
          {row.arguments === undefined ? (
            <span
              className={clsx(
                "min-w-0 font-medium wrap-anywhere",
                kind === "model" && "text-xs/5 text-muted",
              )}
            >
              {title}
            </span>
          ) : (
            <span className="code line-clamp-2 min-w-0">
              <span className="font-semibold">{title}</span>({row.arguments})
            </span>
          )}
          {tag && <span className={clsx("badge", failed ? "text-danger" : "text-muted")}>{tag}</span>}
          {facts && <span className="ml-auto text-xs text-muted tabular-nums">{facts}</span>}
        </span>
        {body && kind === "tool" && <span className="code line-clamp-2 text-muted">→ {body}</span>}
        {body && kind !== "tool" && (
          <span className="line-clamp-6 whitespace-pre-line wrap-anywhere">{body}</span>
        )}
        {row.asked && <span className="code line-clamp-2 text-muted">asks for {row.asked}</span>}
      </span>
    </span>
  );
}
