import {
  Bandage,
  Bot,
  Box,
  ListChecks,
  ListTodo,
  type LucideIcon,
  Megaphone,
  RotateCw,
  ShieldX,
  Sparkle,
  User,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { StepKind } from "./step-row.ts";

/** Spans come in the kinds of steps, and a few more. */
export type Kind = StepKind | "agent" | "iteration" | "other";

const ICONS: Record<Kind, LucideIcon> = {
  user: User,
  model: Sparkle,
  tool: Wrench,
  guard: ShieldX,
  heal: Bandage,
  plan: ListTodo,
  subtask: ListChecks,
  intervention: Megaphone,
  agent: Bot,
  iteration: RotateCw,
  other: Box,
};

export function KindIcon({ kind, className }: { kind: Kind; className?: string }): ReactNode {
  const Icon = ICONS[kind];
  return <Icon className={className} />;
}
