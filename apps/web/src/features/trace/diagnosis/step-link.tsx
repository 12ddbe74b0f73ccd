"use client";

import type { ReactNode } from "react";
import { showWorkbench, useSelection } from "../use-selection.ts";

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
    showWorkbench();
  }
  return (
    <button type="button" className={className} onClick={show}>
      {children}
    </button>
  );
}
