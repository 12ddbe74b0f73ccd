"use client";

import type { Viewer } from "@spanreel/store/store";
import { Globe, LogOut, Settings, SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { zoneLabel } from "../../format/time.ts";
import { Link } from "../../ui/link.tsx";
import { toggleZone, useZone } from "../../ui/use-zone.ts";
import { Sections } from "./sections.tsx";

export function TopBar({ viewer }: { viewer: Viewer }): ReactNode {
  const zone = useZone();
  return (
    <header className="border-b bg-surface">
      <a href="#main" className="button absolute -top-10 left-2 focus:top-2">
        Skip to the content
      </a>
      <div className="mx-auto flex max-w-[110rem] flex-wrap items-center gap-x-5 px-3 md:px-6">
        <Link href="/" className="flex h-11 items-center gap-2 text-[0.9375rem] font-semibold tracking-tight">
          <svg viewBox="0 0 20 20" className="size-5" aria-hidden>
            <rect width="20" height="20" rx="5" className="fill-ink" />
            <path d="M5 6h10M7 10h4M11 14h4" className="stroke-surface stroke-2" strokeLinecap="round" />
          </svg>
          Spanreel
        </Link>
        <Sections />
        <div className="ml-auto flex items-center gap-1">
          <ProjectSwitcher {...viewer} />
          <button
            type="button"
            className="button button-quiet"
            title="Switch between local time and UTC"
            onClick={toggleZone}
          >
            <Globe /> <span className="max-sm:sr-only">{zoneLabel(zone)}</span>
          </button>
          <button
            type="button"
            className="button button-quiet"
            aria-label="Switch between light and dark"
            onClick={toggleTheme}
          >
            <SunMoon />
          </button>
          <Link href="/settings" className="button button-quiet" aria-label="Settings">
            <Settings />
          </Link>
          {viewer.isShared && (
            <form method="post" action="/auth/sign-out" className="flex items-center gap-1">
              <span
                className="max-w-48 truncate pl-1 text-muted max-lg:sr-only"
                title={`Signed in as ${viewer.name}`}
              >
                {viewer.name}
              </span>
              <button
                type="submit"
                className="button button-quiet"
                aria-label="Sign out"
                title={`Sign out ${viewer.name}`}
              >
                <LogOut />
              </button>
            </form>
          )}
        </div>
      </div>
    </header>
  );
}

function ProjectSwitcher({ project, projects }: Viewer): ReactNode {
  if (projects.length < 2 && project === "default") return null;
  return (
    <form method="post" action="/auth/project">
      <select
        name="project"
        autoComplete="off"
        aria-label="Project"
        className="field max-w-28 md:max-w-48"
        defaultValue={project}
        onChange={(event) => event.target.form?.submit()}
      >
        {projects.map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
    </form>
  );
}

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `spanreel-theme=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}
