import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link.tsx";

export function Pager({ previous, next }: { previous: string | null; next: string | null }): ReactNode {
  if (!previous && !next) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {previous && (
        <Link href={previous} className="button">
          <ChevronLeft /> Previous page
        </Link>
      )}
      {next && (
        <Link href={next} className="button">
          Next page <ChevronRight />
        </Link>
      )}
    </nav>
  );
}

/** Cursors lead forwards only, so the URL keeps those of the last few pages for the way back. */
const CURSORS_KEPT = 20;

interface CursorProps {
  cursors: string[];
  nextCursor: string | null;
  hrefOf: (cursors: string[]) => string;
}

export function CursorPager({ cursors, nextCursor, hrefOf }: CursorProps): ReactNode {
  return (
    <Pager
      previous={cursors.length > 0 ? hrefOf(cursors.slice(0, -1)) : null}
      next={nextCursor && hrefOf([...cursors, nextCursor].slice(-CURSORS_KEPT))}
    />
  );
}
