"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigation } from "../../data/use-navigation.ts";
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
  const navigation = useNavigation();
  useHotkeys({ "[": () => previous && navigation.push(previous), "]": () => next && navigation.push(next) });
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
