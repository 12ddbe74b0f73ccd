"use client";

import type { ReactNode } from "react";
import { useSelection } from "../use-selection.ts";

interface Props {
  step: number;
  className: string;
  children: ReactNode;
}

/** Selects a step, and brings the transcript into view. */
export function StepLink({ step, className, children }: Props): ReactNode {
  const { selectStep } = useSelection();
  function show(): void {
    selectStep(step);
    document.getElementById("workbench")?.scrollIntoView({ block: "nearest" });
  }
  return (
    <button type="button" className={className} onClick={show}>
      {children}
    </button>
  );
}
