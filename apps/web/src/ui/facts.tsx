import type { ReactNode } from "react";

/** Named values on a line that wraps. Those that are missing are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl className="flex flex-wrap gap-x-4 gap-y-0.5 tabular-nums empty:hidden">
      {known.map(([name, value]) => (
        <div key={name} className="flex min-w-0 max-w-full gap-1.5">
          <dt className="max-w-48 shrink-0 truncate text-muted">{name}</dt>
          <dd className="max-w-80 truncate">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
