"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  title: string;
  children: ReactNode;
}

export function Section({ title, children }: Props): ReactNode {
  return (
    <div className="space-y-1">
      <h3 className="caption">{title}</h3>
      {children}
    </div>
  );
}

/** Renders its content only once opened: a model call's input can be hundreds of messages. */
export function ClosedSection({ title, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="caption flex items-center gap-1 py-1 hover:text-ink">
        <ChevronRight className={isOpen ? "rotate-90" : ""} /> {title}
      </summary>
      {isOpen && <div className="space-y-2 pt-1">{children}</div>}
    </details>
  );
}
