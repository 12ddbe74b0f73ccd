"use client";

import clsx from "clsx";
import { Globe, SunMoon } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { zoneLabel } from "../../format/time.ts";
import { Link } from "../../ui/link.tsx";
import { toggleZone, useZone } from "../../ui/use-zone.ts";

const SECTIONS = [{ href: "/traces", label: "Traces" }];

export function TopBar(): ReactNode {
  const section = `/${usePathname().split("/")[1]}`;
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
        <nav
          aria-label="Sections"
          className="-mb-px flex justify-between overflow-x-auto max-md:order-last max-md:w-full md:gap-5"
        >
          {SECTIONS.map(({ href, label }) => (
            <Link
              key={href}
              href={href}
              aria-current={href === section ? "page" : undefined}
              className={clsx(
                "flex h-9 items-center whitespace-nowrap border-b-2 font-medium max-md:text-xs md:h-11",
                href === section ? "border-ink" : "border-transparent text-muted hover:text-ink",
              )}
            >
              {label}
            </Link>
          ))}
        </nav>
        <div className="ml-auto flex gap-1">
          <button
            type="button"
            className="button button-quiet"
            title="Switch between local time and UTC"
            onClick={toggleZone}
          >
            <Globe /> {zoneLabel(zone)}
          </button>
          <button
            type="button"
            className="button button-quiet"
            aria-label="Switch between light and dark"
            onClick={toggleTheme}
          >
            <SunMoon />
          </button>
        </div>
      </div>
    </header>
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
