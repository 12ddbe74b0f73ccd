"use client";

import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { useHotkeys } from "./use-hotkeys.ts";

/** The page's search box, which `/` moves to. */
export function SearchField({ label, ...input }: { label: string } & ComponentProps<"input">): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => field.current?.focus() });
  return (
    <div className="relative flex min-w-40 flex-1 items-center">
      <Search className="pointer-events-none absolute left-2 text-muted" />
      <input
        ref={field}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        className="field w-full pl-7"
        {...input}
      />
    </div>
  );
}
