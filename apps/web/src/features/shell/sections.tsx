"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "../../ui/link.tsx";

interface Section {
  label: string;
  /** By path. The first is the one that the section opens on. */
  views: Record<string, string>;
}

const SECTIONS: Section[] = [
  { label: "Overview", views: { "/": "Overview" } },
  { label: "Incidents", views: { "/incidents": "By cause", "/rules": "Rules", "/checks": "Your checks" } },
  {
    label: "Traces",
    views: {
      "/traces": "Runs",
      "/traces/conversations": "Conversations",
      "/traces/users": "Users",
      "/traces/feedback": "Feedback",
    },
  },
  { label: "Releases", views: { "/releases": "Releases" } },
  { label: "Golden sets", views: { "/golden-sets": "Sets", "/replays": "Replays", "/compare": "Compare" } },
];

export function Sections(): ReactNode {
  const root = `/${usePathname().split("/")[1]}`;
  return (
    <nav
      aria-label="Sections"
      className="-mb-px flex justify-between overflow-x-auto max-md:order-last max-md:w-full md:gap-5"
    >
      {SECTIONS.map(({ label, views }) => (
        <Link
          key={label}
          href={Object.keys(views)[0] ?? "/"}
          aria-current={root in views ? "true" : undefined}
          className={clsx(
            "flex h-9 items-center whitespace-nowrap border-b-2 font-medium md:h-11",
            root in views ? "border-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

/** The other views of a section. The page of one trace, incident or set leaves them out, as it needs the room. */
export function Views(): ReactNode {
  const path = usePathname();
  const views = Object.entries(SECTIONS.find((section) => path in section.views)?.views ?? {});
  if (views.length < 2) return null;
  return (
    <nav aria-label="Views" className="mx-auto flex max-w-[110rem] gap-1 px-3 pt-3 md:px-6">
      {views.map(([href, label]) => (
        <Link
          key={href}
          href={href}
          aria-current={href === path ? "page" : undefined}
          className={clsx("button px-2.5", href === path ? "border-edge bg-selected" : "button-quiet")}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
