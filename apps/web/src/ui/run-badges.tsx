import type { RunStatus, Summary } from "@spanreel/trace";
import { Check, CircleDashed, CircleX, EyeOff, LoaderCircle, OctagonX, ThumbsDown } from "lucide-react";
import type { ReactNode } from "react";
import { ModeBadge } from "./fail-mode.tsx";
import { GaveUpBadge } from "./outcome.tsx";

const UNUSUAL_STATUSES = {
  error: { label: "Error", icon: CircleX, className: "text-danger" },
  stopped: { label: "Stopped", icon: OctagonX, className: "text-ink" },
  running: { label: "Running", icon: LoaderCircle, className: "text-ink motion-safe:*:animate-spin" },
  abandoned: { label: "Abandoned", icon: CircleDashed, className: "text-muted" },
} satisfies Record<Exclude<RunStatus, "ok">, unknown>;

interface Props {
  summary: Pick<Summary, "status" | "modes" | "unchecked" | "outcome">;
  markedWrong: boolean;
}

/** How a run went. Status OK says only that nothing crashed, so a flagged run never shows it. */
export function RunBadges({ summary: { status, modes, unchecked, outcome }, markedWrong }: Props): ReactNode {
  const isClean = status === "ok" && modes.length === 0 && !markedWrong && outcome !== "gave-up";
  return (
    <span className="inline-flex flex-wrap gap-1">
      {modes.map((mode) => (
        <ModeBadge key={mode} mode={mode} />
      ))}
      {markedWrong && <MarkedWrongBadge />}
      {status !== "ok" && <StatusBadge status={status} />}
      {outcome === "gave-up" && <GaveUpBadge />}
      {isClean && unchecked && (
        <span className="badge text-muted" title="What was said in this run was not recorded">
          <EyeOff /> Not checked
        </span>
      )}
      {isClean && !unchecked && (
        <span className="inline-flex h-5 items-center gap-1 px-1.5 text-xs text-muted">
          <Check className="text-pass" /> OK
        </span>
      )}
    </span>
  );
}

function StatusBadge({ status }: { status: keyof typeof UNUSUAL_STATUSES }): ReactNode {
  const { label, icon: Icon, className } = UNUSUAL_STATUSES[status];
  return (
    <span className={`badge ${className}`}>
      <Icon /> {label}
    </span>
  );
}

/** The demo's scripted models are all named so. */
export function DemoBadge({ model }: { model?: string | null }): ReactNode {
  const [kind, meaning] =
    model && !model.startsWith("scripted")
      ? ["recorded", `a real run of ${model}, moved to a recent time`]
      : ["scripted", "a scripted model driving real tools"];
  return (
    <span
      className="badge border bg-transparent font-normal text-muted"
      title={`Sent by spanreel demo: ${meaning}`}
    >
      Demo · {kind}
    </span>
  );
}

export function MarkedWrongBadge(): ReactNode {
  return (
    <span className="badge text-danger">
      <ThumbsDown /> Marked wrong
    </span>
  );
}
