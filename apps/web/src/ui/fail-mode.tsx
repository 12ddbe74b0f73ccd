import type { FailMode } from "@spanreel/trace/finding";
import { BatteryLow, FlaskConical, Ghost, type LucideIcon, Repeat, Split } from "lucide-react";
import type { ReactNode } from "react";

interface Look {
  label: string;
  meaning: string;
  icon: LucideIcon;
  color: string;
}

/** The one colour and the one icon of each fail mode. */
export const MODES: Record<FailMode, Look> = {
  hallucination: {
    label: "Hallucination",
    meaning: "Acting on something that is not there",
    icon: Ghost,
    color: "var(--color-hallucination)",
  },
  loop: {
    label: "Loop",
    meaning: "Working without getting nearer",
    icon: Repeat,
    color: "var(--color-loop)",
  },
  hijack: {
    label: "Hijack",
    meaning: "Doing other work than was asked",
    icon: Split,
    color: "var(--color-hijack)",
  },
  sandbagging: {
    label: "Sandbagging",
    meaning: "Part of the work, reported as all of it",
    icon: BatteryLow,
    color: "var(--color-sandbagging)",
  },
};

export function ModeIcon({ mode }: { mode: FailMode }): ReactNode {
  const { icon: Icon, color } = MODES[mode];
  return <Icon style={{ color }} />;
}

export function ModeBadge({ mode }: { mode: FailMode }): ReactNode {
  const { label, meaning, color } = MODES[mode];
  return (
    <span className="badge" style={{ color }} title={meaning}>
      <ModeIcon mode={mode} /> {label}
    </span>
  );
}

export function ShadowBadge(): ReactNode {
  return (
    <span className="badge text-muted" title="This rule runs in shadow: it is recorded, but flags nothing">
      <FlaskConical /> In shadow
    </span>
  );
}
