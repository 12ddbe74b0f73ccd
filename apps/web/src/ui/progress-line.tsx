import type { ReactNode } from "react";

/** Shown along the top of the window while the next page loads. The old one stays readable meanwhile. */
export function ProgressLine(): ReactNode {
  return <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 bg-muted motion-safe:animate-pulse" />;
}
