import type { ReactNode } from "react";

interface Props {
  title: ReactNode;
  note?: ReactNode;
  /** The page's controls. */
  children?: ReactNode;
}

export function PageHeader({ title, note, children }: Props): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <h1 className="min-w-0 text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
      {note && <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">{note}</div>}
      <div className="flex flex-wrap items-center gap-2 md:ml-auto">{children}</div>
    </div>
  );
}
