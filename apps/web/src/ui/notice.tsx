import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Prose } from "./prose.tsx";

export function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-2 rounded-lg border bg-sunken px-3 py-2 text-muted">
      <Info className="mt-0.75" />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}

export function ErrorMessage({ children }: { children: string | null }): ReactNode {
  if (!children) return null;
  return (
    <p role="alert" className="flex gap-1.5 whitespace-pre-wrap text-left text-danger wrap-anywhere">
      <TriangleAlert className="mt-0.75" />
      <span className="min-w-0">
        <Prose>{children}</Prose>
      </span>
    </p>
  );
}
