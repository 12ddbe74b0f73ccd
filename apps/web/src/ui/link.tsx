"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { ProgressLine } from "./progress-line.tsx";

/** Never prefetches: a list of fifty traces would otherwise ask the server for fifty pages. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Pending />
    </NextLink>
  );
}

function Pending(): ReactNode {
  return useLinkStatus().pending && <ProgressLine />;
}
