import clsx from "clsx";
import type { ReactNode } from "react";

interface Props {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, aside, className, children }: Props): ReactNode {
  return (
    <section aria-label={title} className={clsx("card overflow-hidden", className)}>
      <div className="flex min-h-10 flex-wrap items-center justify-between gap-x-3 px-3 py-1.5">
        <h2 className="font-semibold">{title}</h2>
        <div className="flex flex-wrap items-center gap-x-3 text-xs text-muted">{aside}</div>
      </div>
      {children}
    </section>
  );
}

/** Takes the place of a panel's content when there is none. */
export function PanelNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-6 pt-6 pb-10 text-center text-muted">{children}</p>;
}
