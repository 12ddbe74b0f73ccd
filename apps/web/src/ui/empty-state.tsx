import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  /** What to do about it. */
  children: ReactNode;
}

export function EmptyState({ icon: Icon, title, children }: Props): ReactNode {
  return (
    <div className="card flex flex-col items-center gap-2 px-4 py-14 text-center">
      <Icon className="size-6 text-muted" />
      <h2 className="text-base font-semibold">{title}</h2>
      <div className="flex w-full max-w-xl flex-col items-center gap-3 [&>p]:text-muted">{children}</div>
    </div>
  );
}
