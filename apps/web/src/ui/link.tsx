"use client";

import NextLink, { useLinkStatus } from "next/link";
import { useSearchParams } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { inScope } from "../data/scope.ts";
import { ProgressLine } from "./progress-line.tsx";

/**
 * Keeps the reader's project and time range. It never prefetches: a list of fifty traces would otherwise ask the
 * server for fifty pages.
 */
export function Link({
  href,
  children,
  ...props
}: ComponentProps<typeof NextLink> & { href: string }): ReactNode {
  return (
    <NextLink prefetch={false} href={inScope(href, useSearchParams())} {...props}>
      {children}
      <Pending />
    </NextLink>
  );
}

/** A button that saves a file of the reader's project. */
export function DownloadLink({ href, ...props }: ComponentProps<"a"> & { href: string }): ReactNode {
  return <a href={inScope(href, useSearchParams())} download className="button" {...props} />;
}

function Pending(): ReactNode {
  return useLinkStatus().pending && <ProgressLine />;
}
