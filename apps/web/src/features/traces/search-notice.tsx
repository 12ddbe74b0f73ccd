import type { Found } from "@spanreel/store/summaries/find";
import { plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { Link } from "../../ui/link.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";
import type { ListQuery } from "./list-query.ts";

const FEW = 10;

/** Offers a deep search when little matches, and says how far one got. */
export function SearchNotice({ query, found }: { query: ListQuery; found: Found }): ReactNode {
  const { traces, scanned, nextCursor } = found;
  const link = (label: string, params: Query): ReactNode => (
    <Link href={href("/traces", { ...query.params, ...params })} className="link text-ink">
      {label}
    </Link>
  );
  if (scanned)
    return (
      <Notice>
        Read {plural(scanned.runs, "run")} in full, the newest first
        {scanned.until && (
          <>
            , back to <Time at={scanned.until} />
          </>
        )}
        . {nextCursor ? link("Search older runs", { cursor: nextCursor }) : "There are no older ones."}
      </Notice>
    );
  if (!query.filters.q?.trim() || traces.length >= FEW) return null;
  return (
    <Notice>
      This search covers what users said, answers, tools' arguments and errors.{" "}
      {link("Search every reply and tool result too", { deep: 1 })}
    </Notice>
  );
}
