"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "../../ui/link.tsx";
import { useHotkeys } from "../../ui/use-hotkeys.ts";

/** To the traces before and after this one in the list that the reader came from. */
export function NeighbourLinks({
  previous,
  next,
}: {
  previous: string | null;
  next: string | null;
}): ReactNode {
  const router = useRouter();
  useHotkeys({ "[": () => previous && router.push(previous), "]": () => next && router.push(next) });
  return (
    <>
      {previous && (
        <Link href={previous} className="button" aria-label="Previous trace" title="Previous trace ([)">
          <ChevronLeft />
        </Link>
      )}
      {next && (
        <Link href={next} className="button" aria-label="Next trace" title="Next trace (])">
          <ChevronRight />
        </Link>
      )}
    </>
  );
}
