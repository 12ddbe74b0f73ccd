import type { ReactNode } from "react";

/** The key that presses a button. Screen readers learn it from the button's `aria-keyshortcuts`. */
export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="rounded border border-current/40 px-1 font-mono text-xs font-normal max-md:hidden"
    >
      {children}
    </kbd>
  );
}
